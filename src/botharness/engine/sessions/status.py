"""What a running Session is doing. This lives in memory only: after a restart it is worked out afresh."""

from collections.abc import Iterable, Sequence
from typing import Literal

from botharness.core.events import Event
from botharness.core.records import Record
from botharness.engine.sessions.store import Session
from botharness.models.interface import PartialCall

#: `waiting` needs a person's decision; `blocked` lacks something that it cannot go on without.
ActivityState = Literal["idle", "thinking", "working", "waiting", "blocked"]

_PRECEDENCE: tuple[ActivityState, ...] = ("blocked", "waiting", "working", "thinking")


class Status(Record, frozen=True):
    state: ActivityState
    tool: str | None = None
    #: `no-model`, `retrying`, `slow`, `compacting` or `storage-unavailable`.
    code: str | None = None
    message: str | None = None


IDLE, THINKING = Status("idle"), Status("thinking")


class StatusSet(Event, frozen=True):
    """Published at the start of every request, call and wait, even if the status is the same as before."""

    session: Session
    status: Status


class AsideChanged(Event, frozen=True):
    """A call that runs beside a Session's Turns has begun or ended."""

    session: Session


class Streamed(Event, frozen=True):
    """All of a response that has come so far."""

    session: Session
    calls: Sequence[PartialCall]
    text: Sequence[str]


def aggregate(statuses: Iterable[Status]) -> ActivityState:
    states = {status.state for status in statuses}
    return next((state for state in _PRECEDENCE if state in states), "idle")
