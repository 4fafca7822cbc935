"""What the Outboxes of chat apps and mail share: how a send can end, and what the Human can say of one."""

from typing import Literal

from botharness.core.records import Record
from botharness.core.sentences import Sentence

#: A send is on disk as `pending`, and `started` from just before it may take effect.
State = Literal["pending", "started", "accepted", "failed", "unknown"]
Verdict = Literal["arrived", "send-again", "drop"]


class Accepted(Record, frozen=True):
    """The platform took it. That says nothing about who has read it."""

    message_id: str | None


class Failed(Record, frozen=True):
    """It certainly was not posted, and trying again would not help."""

    reason: str


class Deferred(Record, frozen=True):
    """It certainly was not posted: a rate limit, or no connection was made. The Host waits, then tries again."""

    reason: str
    seconds: float = 0


class Unknown(Record, frozen=True):
    """It may have been posted: a timeout, a broken connection or a server error after the request left."""

    reason: str


Outcome = Accepted | Failed | Deferred | Unknown

#: For a send that is found `started`. Only the Human has an unknown one sent again.
INTERRUPTED = Unknown(Sentence("The connection or the Host stopped while this was being sent."))
