"""Speaking and sleeping."""

from collections.abc import Sequence
from typing import Annotated

import msgspec
from msgspec import Meta

from botharness.agent.orchestrator import prompt
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import (
    admissions,
    attached,
    by_path,
    channels,
    destinations,
    hops,
    inbox,
    mentions,
    message_ids,
    origins,
    receipts,
    sending,
)
from botharness.chat.messaging.records import BotAuthor, ChannelId, EventId, Mention
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.guest_use import AboutMessage, Harmless, Sends
from botharness.core.records import Record
from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.core.text import NonEmpty
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions.markup import without_tags
from botharness.engine.sessions.toolbox import ToolCall

_MOST_MENTIONED = 20
_WHICH_CHANNEL = "which-channel"
_REPEAT = "Already sent; it was not sent again."
_PAUSED = "Sent, but the Human has paused that Bot. It answers only once it is resumed."
_NOT_WOKEN = "Sent, but it woke nobody: Bots have written to each other too long without the Human. Stop, or ask them."


class NotNotified(msgspec.Struct, frozen=True):
    source_event_id: EventId
    reason: NonEmpty


class Slept(Record, frozen=True):
    sleeping: bool
    code: str | None = None
    reason: str | None = None


class Delivered(Record, frozen=True):
    channel_id: ChannelId
    message_id: EventId
    note: str | None = None
    sleep: Slept | None = None


@tool(
    rare=("channel_id", "reply_to", "message_id", "mention_bot_ids", "mention_human_ids", "then_sleep"),
    guests=lambda channel_id, body, attachments, mention_bot_ids: (
        None if mention_bot_ids else Sends(channel_id, body, attachments or [])
    ),
)
def channel_send(
    tx: Transaction,
    call: ToolCall,
    services: Services,
    /,
    body: str,
    channel_id: ChannelId | None = None,
    reply_to: EventId | None = None,
    message_id: str | None = None,
    attachments: list[str] | None = None,
    mention_bot_ids: list[Slug] | None = None,
    mention_human_ids: list[str] | None = None,
    then_sleep: bool = False,
) -> Delivered:
    """Send files as attachments, by path, or post progress during long work.

    It goes where you were last addressed, or to `channel_id`. `attachments` may also be file ids. `reply_to` quotes an
    earlier message. A `message_id` of your own is never sent twice. `then_sleep` also ends your Turn.
    """
    slug = Slug(call.session.owner)
    channel_id = channel_id or (origins.of_call(tx, call) if call.origin else _default_channel(tx, call, reply_to))
    body = services[Secrets].redact(without_tags(body))
    spans: list[Mention] = []
    if mention_bot_ids or mention_human_ids:
        _require_mentionable(tx, slug, channel_id, mention_bot_ids or [], mention_human_ids or [])
        body, spans = mentions.written_in(tx, channel_id, body, mention_bot_ids or [], mention_human_ids or [])

    def deliver(tx: Transaction, files: Sequence[FileId]) -> Delivered:
        return _deliver(tx, call, channel_id, body, reply_to, message_id, files, spans, then_sleep=then_sleep)

    channels.require_member(tx, channel_id, slug)
    return by_path.with_file_ids(tx, services, call.session, attachments or [], deliver)


@tool(family="colleagues")
def bot_dm_send(
    tx: Transaction,
    call: ToolCall,
    services: Services,
    /,
    bot_id: Slug,
    body: str,
    reply_to: EventId | None = None,
    attachments: list[str] | None = None,
    then_sleep: bool = False,
) -> Delivered:
    """Send a direct message to another Bot, which wakes it. Its answer reaches your Inbox. The Human can read both."""
    if bot_id == call.session.owner:
        raise InvalidInput("That is your own id. list_bot_contacts has those of your colleagues.")
    colleague = bots.require_open(tx, bot_id)
    body = services[Secrets].redact(without_tags(body))

    def deliver(tx: Transaction, files: Sequence[FileId]) -> Delivered:
        channel_id = channels.ensure_bot_dm(tx, Slug(call.session.owner), colleague.slug)
        delivered = _deliver(tx, call, channel_id, body, reply_to, None, files, [], then_sleep=then_sleep)
        return msgspec.structs.replace(delivered, note=delivered.note or _PAUSED) if colleague.paused else delivered

    return by_path.with_file_ids(tx, services, call.session, attachments or [], deliver)


@tool(rare=("not_notified",), guests=Harmless)
def sleep(tx: Transaction, call: ToolCall, /, not_notified: list[NotNotified] | None = None) -> Slept:
    """Stay silent.

    It ends your Turn until something new arrives. `not_notified` says why an inbox item gets no message.
    """
    slug = Slug(call.session.owner)
    for item in not_notified or ():
        admissions.mark_not_notified(tx, slug, inbox.seq_of(tx, slug, item.source_event_id), item.reason)
    return _try_to_sleep(tx, call)


@tool(family="inbox", guests=AboutMessage)
def inbox_read(db: Reader, call: ToolCall, /, source_event_id: EventId, offset: Annotated[int, Meta(ge=0)] = 0) -> str:
    """Read an inbox item again, or the rest of a long one. `offset` counts characters."""
    item = inbox.get(db, Slug(call.session.owner), source_event_id)
    files = f"[Attachments: {item.labels['attachments']}]\n" if "attachments" in item.labels and not offset else ""
    return files + prompt.excerpt(item, call.room, offset)


def _default_channel(tx: Transaction, call: ToolCall, reply_to: EventId | None) -> ChannelId:
    slug = Slug(call.session.owner)
    if channel_id := (reply_to and destinations.of_reply(tx, slug, reply_to)) or destinations.beyond_doubt(tx, slug):
        return channels.or_dm(tx, slug, channel_id)
    # A model that cannot say which would fail every Turn from now on, as its Inbox stays. The Human may hear anything.
    if _WHICH_CHANNEL in log.refusals_seen(tx, call.session.id):
        return channels.ensure_dm(tx, slug)
    choices = ", ".join(destinations.in_hand(tx, slug))
    raise Refusal(_WHICH_CHANNEL, f"Nothing was sent. This Turn is about {choices}: say which with channel_id.")


def _require_mentionable(
    db: Reader, slug: Slug, channel_id: ChannelId, bot_ids: Sequence[Slug], human_ids: Sequence[str]
) -> None:
    channels.require_member(db, channel_id, slug)
    if len(bot_ids) + len(human_ids) > _MOST_MENTIONED:
        raise InvalidInput(f"That is over the limit of {_MOST_MENTIONED} mentions.")
    if slug in bot_ids:
        raise InvalidInput("Leave your own id out of mention_bot_ids.")
    if channels.head(db, channel_id).type != "group" and not set(bot_ids) <= set(channels.members(db, channel_id)):
        raise InvalidInput("A mention reaches a Bot only in a Group. From here, use bot_dm_send.")


def _deliver(
    tx: Transaction,
    call: ToolCall,
    channel_id: ChannelId,
    body: str,
    reply_to: EventId | None,
    own_id: str | None,
    files: Sequence[FileId],
    spans: Sequence[Mention],
    *,
    then_sleep: bool,
) -> Delivered:
    slug, reply_to = Slug(call.session.owner), reply_to or None
    targets = (each.bot_slug or each.human_id for each in spans)
    content = body, *attached.fingerprints(tx, files), *targets
    event_id = message_ids.for_send(tx, call.session, own_id, channel_id, reply_to, *content)
    files, reply_to = (
        attached.as_first_sent(tx, event_id, files),
        message_ids.quoted(tx, channel_id, event_id, reply_to),
    )
    sent = sending.send(
        tx, BotAuthor(slug), channel_id, body, message_id=event_id, reply_to=reply_to, attachments=files, mentions=spans
    )
    if not sent.is_repeat:
        admissions.mark_answered(tx, slug, channel_id)
    is_stopped = receipts.are_kept(channel_id) and hops.is_over(tx, hops.of_next_message(tx, slug))
    return Delivered(
        channel_id=channel_id,
        message_id=event_id,
        note=_REPEAT if sent.is_repeat else _NOT_WOKEN if is_stopped else None,
        sleep=_try_to_sleep(tx, call) if then_sleep else None,
    )


def _try_to_sleep(tx: Transaction, call: ToolCall) -> Slept:
    slug = Slug(call.session.owner)
    if inbox.is_ready(tx, slug):
        return Slept(sleeping=False, code="new-input", reason="Something new has arrived. Read it first.")
    if owed := [item.id for item in inbox.unanswered(tx, slug) if item.person_waits and not item.reminded]:
        admissions.mark_reminded(tx, slug)
        reason = f"Someone is waiting for your answer to {', '.join(owed)}. Write it. If none is needed, sleep again."
        return Slept(sleeping=False, code="unanswered", reason=reason)
    call.end_turn()
    return Slept(sleeping=True)
