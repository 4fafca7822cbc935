"""A Bot's message to a place in a chat that it names itself. `relay` carries those that it sends to a Channel."""

from collections.abc import Sequence

from botharness.chat.attachments.store import FileId
from botharness.chat.messaging import admissions, attached, message_ids, sending, timeline
from botharness.chat.messaging.records import BotAuthor, ChannelId, EventId
from botharness.core.ids import derived_id
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.toolbox import ToolCall
from botharness.im import outbox, reach, relay, threads
from botharness.im.events import Destination
from botharness.im.grants import ServiceGrant

_QUEUED = "It is in the Outbox, which sends it once. bridge_outbox tells what became of it."


class Queued(Record, frozen=True):
    channel_id: ChannelId
    message_id: EventId
    note: str


def reply(tx: Transaction, call: ToolCall, event_id: EventId, body: str, files: Sequence[FileId]) -> Queued:
    grant, message = reach.grant_for(tx, call, event_id)
    route = Destination(grant.chat.id, threads.answering(message), message.message_id)
    return send(tx, call, grant, route, body, files, answering=event_id)


def send(
    tx: Transaction,
    call: ToolCall,
    grant: ServiceGrant,
    route: Destination,
    body: str,
    files: Sequence[FileId],
    request_id: str | None = None,
    answering: EventId | None = None,
) -> Queued:
    channel_id = threads.ensure(tx, grant, route.thread_id)
    reply_to = answering if answering and timeline.find(tx, channel_id, answering) else None
    event_id = message_ids.for_send(
        tx, call.session, request_id, channel_id, reply_to, body, *attached.fingerprints(tx, files)
    )
    if _answered_another(tx, event_id, route):
        event_id = EventId(derived_id(event_id, answering))
    author, files = BotAuthor(grant.slug), attached.as_first_sent(tx, event_id, files)
    reply_to = message_ids.quoted(tx, channel_id, event_id, reply_to)
    sent = sending.send(
        tx, author, channel_id, body, message_id=event_id, reply_to=reply_to, attachments=files, admit=False
    )
    if sent.is_repeat:
        return Queued(channel_id, event_id, "Already sent; it was not sent again.")
    relay.carry(tx, grant, sent.message, route)
    admissions.mark_answered(tx, grant.slug, channel_id)
    return Queued(channel_id, event_id, _QUEUED)


def _answered_another(db: Reader, event_id: EventId, route: Destination) -> bool:
    """A message that quotes nothing here may still have gone out as a reply in the chat app."""
    answered = {intent.route.reply_to for intent in outbox.about(db, event_id)}
    return bool(route.reply_to and answered - {None, route.reply_to})
