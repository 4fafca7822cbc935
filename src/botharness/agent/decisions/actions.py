"""Whatever waits for the Human, in one shape. Each feature keeps its own facts, and the Human Inbox lists them."""

from abc import ABC, abstractmethod
from typing import Literal

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.events import Event
from botharness.core.records import Record
from botharness.core.transaction import Reader
from botharness.engine.sessions.store import SessionId

#: `waiting` and `blocked` are an Assignment's. A `repair` is something that went wrong and will not fix by itself.
ActionKind = Literal[
    "approval", "question", "grant-request", "secret-request", "join-request", "waiting", "blocked", "repair"
]


class Action(Record, frozen=True):
    #: The same for as long as it waits, and new if it comes back: a dismissal holds on to it.
    id: str
    kind: ActionKind
    slug: Slug
    #: When it began to wait, or in history when it was handled.
    at: Timestamp
    summary: str
    channel_id: ChannelId | None = None
    message_id: EventId | None = None
    session_id: SessionId | None = None
    #: Which repair it is.
    code: str | None = None
    #: What the method that settles it has to be given, such as the id of a join request.
    subject: str | None = None
    #: In history, what the Human answered.
    outcome: str | None = None
    #: In history, the start of what the Human wrote to an Assignment.
    answer: str | None = None
    #: For a failed Turn, the code of its failure.
    failure: str | None = None


class ActionsChanged(Event, frozen=True):
    """An `ActionSource` has a new answer."""


class ActionSource(ABC):
    #: Whether the Bot's work cannot go on until one of these is settled.
    holds_up = True

    @abstractmethod
    def waiting(self, db: Reader) -> list[Action]:
        """Asked after each `ActionsChanged`, on the event loop, so it must go by an index."""

    def watched(self, db: Reader) -> list[SessionId]:
        """The Sessions whose next Turn may change what is waiting. A Turn emits no `ActionsChanged`."""
        return []
