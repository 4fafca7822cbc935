"""The id of a Bot's message. The same answer given twice, through whichever tools, has one id and goes out once."""

from botharness.chat.messaging import timeline
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.ids import derived_id
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.store import Session


def for_send(
    db: Reader,
    session: Session,
    own_id: str | None,
    channel_id: ChannelId,
    reply_to: EventId | None,
    *content: str | None,
) -> EventId:
    """Without an id of the model's own, a send is the same send until the model has been shown something new."""
    if own_id:
        return EventId(derived_id(session.id, own_id))
    event_id = EventId(derived_id(session.id, sessions.progress(db, session.id).inputs_seen, channel_id, *content))
    first = timeline.find(db, channel_id, event_id)
    # Two people in one conversation may each be owed the same "Yes".
    is_for_another = first and reply_to and first.reply_to not in (None, reply_to)
    return EventId(derived_id(event_id, reply_to)) if is_for_another else event_id


def quoted(db: Reader, channel_id: ChannelId, event_id: EventId, reply_to: EventId | None) -> EventId | None:
    """A repeat quotes what the message did when it was first sent."""
    first = timeline.find(db, channel_id, event_id)
    return first.reply_to if first and None in (first.reply_to, reply_to) else reply_to
