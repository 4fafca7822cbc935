"""The one way into a Channel: Source Event, placement and Admissions, in one transaction."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import (
    attached,
    channels,
    destinations,
    hops,
    names,
    routing,
    source_events,
    timeline,
    transcripts,
)
from botharness.chat.messaging import mentions as mentioning
from botharness.chat.messaging.cards import Card
from botharness.chat.messaging.channels import Head
from botharness.chat.messaging.records import (
    HUMAN,
    SYSTEM,
    Author,
    BotAuthor,
    BotDmNotice,
    ChannelBroadcast,
    ChannelId,
    ChannelTouched,
    ChannelType,
    EventId,
    FolderChangeNotice,
    HopLimitNotice,
    MembershipNotice,
    Mention,
    Message,
    Notice,
    StoppedNotice,
)
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.text import require_body
from botharness.core.transaction import Reader, Transaction


class MessagePlaced(ChannelBroadcast, frozen=True):
    """A committed message. Replayed from `after`, with no gap and no repeat."""

    topic = "channel/message"
    revision: int
    message: Message


class MessagePosted(Event, frozen=True):
    """For reactions that carry a new message out to a chat app."""

    channel_id: ChannelId
    channel_type: ChannelType
    message: Message
    #: False if the sender sees to its Admissions.
    admit: bool
    #: False if a Bot's message, such as a reminder, has nothing to do with any Turn that it is in.
    in_turn: bool


class Sent(NamedTuple):
    message: Message
    is_repeat: bool
    seq: int


def send(
    tx: Transaction,
    author: Author,
    channel_id: ChannelId,
    body: str,
    *,
    message_id: EventId | None = None,
    reply_to: EventId | None = None,
    card: Card | None = None,
    notice: Notice | None = None,
    attachments: Sequence[FileId] = (),
    mentions: Sequence[Mention] = (),
    labels: Mapping[str, str] | None = None,
    admit: bool = True,
    in_turn: bool = True,
) -> Sent:
    """A `message_id` used before gives back the first message if all else is the same, and is refused if not."""
    if attachments and not body.strip():
        body = ""
    else:
        require_body(body, Sentence("The message"))
    if isinstance(author, BotAuthor):
        channels.require_member(tx, channel_id, author.slug)
    channel = channels.head(tx, channel_id)

    if message_id and (seq := tx.value("SELECT seq FROM source_events WHERE id = ?", (message_id,))):
        first = timeline.find(tx, channel_id, message_id)
        stored_body = first.body if first and transcripts.was_sent_as(tx, seq, body) else body
        if first and _content(first) == (author, stored_body, reply_to, _targets(mentions), *attachments):
            return Sent(first, is_repeat=True, seq=seq)
        raise Refusal("duplicate", "That message id was already used for a different message. Use a new id.")
    _require_open(tx, author, channel)
    if reply_to and not timeline.find(tx, channel_id, reply_to):
        raise InvalidInput("Cannot reply to {reply_to!r}: it is not a message in this Channel.", reply_to=reply_to)
    files = attached.usable(tx, author, attachments)

    event_id = message_id or EventId(new_id())
    seq = source_events.record(
        tx,
        event_id=event_id,
        author=author,
        body=body,
        reply_to=reply_to,
        card=card,
        notice=notice,
        mentions=mentioning.checked(tx, author, channel, body, mentions) if mentions else (),
        labels={**(labels or {}), **attached.labels(files)},
    )
    attached.link(tx, seq, files)
    transcripts.queue(tx, seq, channel_id, author, body, files)
    _place(
        tx,
        channel,
        seq,
        is_news=author != HUMAN
        and not isinstance(notice, BotDmNotice | FolderChangeNotice | MembershipNotice | StoppedNotice),
    )
    message = timeline.get(tx, channel_id, event_id)
    if isinstance(author, BotAuthor) and channel.type == "group":
        _note_for_human(tx, channel_id, seq, author, message)
    tx.emit(MessagePlaced(channel_id, message.revision, message))
    if channel.has_human:
        tx.emit(ChannelTouched(channel_id))
    if admit and routing.route(tx, channel_id, channel.type, seq, message) and isinstance(author, BotAuthor):
        _tell_stopped(tx, channel_id, author.slug)
    tx.emit(MessagePosted(channel_id, channel.type, message, admit, in_turn))
    if isinstance(author, BotAuthor) and channel.type == "bot-dm":
        _leave_chip(tx, channel_id, author, event_id)
    # Only now has it got its receipts.
    return Sent(timeline.get(tx, channel_id, event_id) if channel.type == "group" else message, False, seq)


def tell_human(tx: Transaction, slug: Slug, body: str, notice: Notice | None = None) -> None:
    """A row from the Host in the Human's DM with this Bot."""
    send(tx, SYSTEM, channels.ensure_dm(tx, slug), body, notice=notice)


def _content(message: Message) -> tuple[object, ...]:
    file_ids = (each.file_id for each in message.attachments)
    return message.author, message.body, message.reply_to, _targets(message.mentions), *file_ids


def _targets(mentions: Sequence[Mention]) -> set[tuple[object, ...]]:
    return {(each.start, each.bot_slug, each.human_id, each.channel_id) for each in mentions}


def _require_open(db: Reader, author: Author, channel: Head) -> None:
    if author == SYSTEM:
        return
    if author == HUMAN:
        channels.require_human(channel)
    if channel.type != "group":
        parties = [bots.require_open(db, slug) for slug in channels.members(db, channel.id)]
        if channel.type == "bot-dm" and len(parties) < 2:
            raise NotFound("The other Bot of this DM was deleted.")
    elif channel.disbanded:
        channels.require_human(channel)
    elif isinstance(author, BotAuthor):
        bots.require_open(db, author.slug)


def _place(tx: Transaction, channel: Head, seq: int, *, is_news: bool) -> None:
    sql = "UPDATE channels SET revision = revision + 1, tally = tally + ?, last_seq = ? WHERE id = ? RETURNING tally"
    tally = tx.value(sql, (is_news, seq, channel.id))
    tx.execute("INSERT INTO placements VALUES (?, ?, ?, ?)", (channel.id, channel.revision + 1, seq, tally))


def _note_for_human(tx: Transaction, channel_id: ChannelId, seq: int, author: BotAuthor, message: Message) -> None:
    mentioned = any(each.human_id for each in message.mentions)
    if mentioned or (message.reply_to_preview and message.reply_to_preview.author == HUMAN):
        row = (seq, channel_id, message.revision, author.slug, "mention" if mentioned else "reply")
        tx.execute("INSERT INTO human_mentions VALUES (?, ?, ?, ?, ?)", row)


def _leave_chip(tx: Transaction, channel_id: ChannelId, author: BotAuthor, message_id: EventId) -> None:
    (other,) = set(channels.members(tx, channel_id)) - {author.slug}
    body = f"{names.of_bot(tx, author.slug)} sent a message to {names.of_bot(tx, other)}."
    tell_human(tx, author.slug, body, BotDmNotice(author.slug, other, channel_id, message_id))


def _tell_stopped(tx: Transaction, channel_id: ChannelId, slug: Slug) -> None:
    """Nobody watches a Bot DM, so work that stops there is also told in the Human's DM with the sender."""
    limit = hops.LIMIT.get(tx)
    body = (
        f"Bots have written to each other {limit} times in a row, so the last message from "
        f"{names.of_bot(tx, slug)} woke nobody. Write to one of them to carry on."
    )
    for told in dict.fromkeys((channel_id, destinations.before_human(tx, slug, channel_id))):
        send(tx, SYSTEM, told, body, notice=HopLimitNotice(slug, limit))
