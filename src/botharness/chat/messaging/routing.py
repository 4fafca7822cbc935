"""Turns each new message into an Admission for each Bot that should hear of it."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admitting, channels, hops, policies, receipts
from botharness.chat.messaging.admissions import SourceClass
from botharness.chat.messaging.policies import Wake
from botharness.chat.messaging.receipts import ReceiptsChanged
from botharness.chat.messaging.records import HUMAN, SYSTEM, BotAuthor, ChannelId, ChannelType, Message
from botharness.core.transaction import Transaction

_DIRECT: dict[str, SourceClass] = {"dm": "human-dm", "bot-dm": "bot-dm", "outside": "outside-dm"}
#: A message past the hop limit is not lost: it comes along with the next one that does wake the Bot.
_PAST_THE_LIMIT = Wake("mentions")


def route(tx: Transaction, channel_id: ChannelId, channel_type: ChannelType, seq: int, message: Message) -> bool:
    """Returns whether the hop limit has just stopped a chain here, which is told once."""
    # Cards and system rows are for the Human.
    if message.card or message.author == SYSTEM:
        return False
    if channel_type == "dm" and message.author != HUMAN:
        return False
    sender = message.author.slug if isinstance(message.author, BotAuthor) else None
    depth = hops.of_next_message(tx, sender) if sender else 0
    is_over, held_back = hops.is_over(tx, depth), False
    for slug in channels.active_members(tx, channel_id):
        if slug == sender:
            continue
        source_class = _DIRECT.get(channel_type) or _class_in_group(message, slug)
        wake = policies.effective(tx, slug, source_class, channel_id)
        if is_over and wake.wake in ("immediate", "digest"):
            wake, held_back = _PAST_THE_LIMIT, True
        admitting.admit(tx, slug, seq, source_class, channel_id, wake, hops=depth, from_human=message.author == HUMAN)
    if receipts.are_kept(channel_id):
        tx.emit(ReceiptsChanged(channel_id, receipts.of_messages(tx, channel_id, [message.id])))
        if sender and held_back:
            return hops.note_stopped(tx, channel_id)
        if depth <= 1:
            hops.start_afresh(tx, channel_id)
    return False


def _class_in_group(message: Message, slug: Slug) -> SourceClass:
    """A person's reply to a Bot addresses it. A Bot's does not, or every answer would ask for another."""
    quote = message.reply_to_preview
    answered = quote and quote.author == BotAuthor(slug) and not isinstance(message.author, BotAuthor)
    mentioned = any(each.bot_slug == slug or each.all_bots for each in message.mentions)
    return "group-mention" if mentioned or answered else "group-ordinary"
