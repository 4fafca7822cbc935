"""The id of a Bot's message. The same answer given twice, through whichever tools, has one id and goes out once."""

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
    return EventId(
        derived_id(session.id, sessions.progress(db, session.id).inputs_seen, channel_id, reply_to, *content)
    )
