"""Calls whose result comes later: from a person, or from another Session. The wait is a row, and outlives the Host."""

from collections.abc import Callable
from typing import Literal

import msgspec

from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId, Woken


class Approval(Record, frozen=True):
    """What a person is asked to allow."""

    #: Completes "The Bot wants to …".
    action: str
    #: Exactly what will happen.
    detail: str
    format: Literal["command", "diff", "json", "text"]
    #: What "always" covers. It should change when the permissions behind it do.
    scope: str
    #: Completes "Always allow …".
    scope_label: str
    #: No rule is saved for it, even if the answer is "always".
    once_only: bool = False


class Pending(Exception):
    """Raised by a tool that has no result yet. Whatever else it wrote is undone.

    `arrange` runs in the transaction that records this. A role that parks then waits for `resolve`;
    any other is given the text that `arrange` returns, and goes on.
    """

    def __init__(self, arrange: Callable[[Transaction], str], *, for_person: bool) -> None:
        super().__init__()
        self.arrange = arrange
        self.for_person = for_person


class Answered(Record, frozen=True, tag=True):
    content: str


class Declined(Record, frozen=True, tag=True):
    code: str
    message: str


class Allowed(Record, frozen=True, tag=True):
    approval: Approval


Resolution = Answered | Declined | Allowed


def resolve(tx: Transaction, session_id: SessionId, resolution: Resolution) -> None:
    tx.execute("UPDATE sessions SET resolution = ? WHERE id = ?", (to_json(resolution), session_id))
    tx.emit(Woken(session_id))


def resolution_of(db: Reader, session_id: SessionId) -> Resolution | None:
    stored = db.value("SELECT resolution FROM sessions WHERE id = ?", (session_id,))
    resolution: Resolution | None = msgspec.json.decode(stored, type=Resolution) if stored else None
    return resolution


def begin(tx: Transaction, session_id: SessionId) -> None:
    tx.execute("UPDATE sessions SET resolution = NULL WHERE id = ?", (session_id,))
