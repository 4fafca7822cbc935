"""The entries of a trajectory: a Session's log with each call beside its result."""

from typing import Literal

from botharness.core.clock import Timestamp
from botharness.core.records import Record
from botharness.engine.sessions.store import SessionId
from botharness.models.interface import Usage


class _Entry(Record, frozen=True, tag_field="kind"):
    #: Its place in the log. It grows, with gaps.
    seq: int
    at: Timestamp


class PromptEntry(_Entry, frozen=True, tag="prompt"):
    #: Empty at the start of a fork, which has only a `recap`.
    system: str
    tools: list[str]
    #: After a compaction, the note that stands in for older messages.
    recap: str
    #: The summary failed, so what was cut is in no notes.
    trimmed: bool
    clipped: bool = False


class TurnStartedEntry(_Entry, frozen=True, tag="turn-started"):
    pass


class InputPart(Record, frozen=True):
    text: str
    #: For an Inbox item, its class.
    source_class: str | None = None


class InputEntry(_Entry, frozen=True, tag="input"):
    parts: list[InputPart]
    clipped: bool = False


class NoteEntry(_Entry, frozen=True, tag="note"):
    text: str
    clipped: bool = False


class CallResult(Record, frozen=True):
    seq: int
    at: Timestamp
    content: str
    #: How many pictures `sessionImage` has for this `seq`.
    images: int
    error: str | None = None


class CallArgument(Record, frozen=True):
    name: str
    #: Text as it is, and anything else as JSON.
    value: str


class StepCall(Record, frozen=True):
    tool: str
    arguments: list[CallArgument]
    #: In place of the text arguments of `edit` and `write`. The log does not hold what a `write` replaced.
    diff: str | None = None
    #: Whom it had to wait for.
    parked: Literal["person", "session"] | None = None
    result: CallResult | None = None
    #: The Session that it started or addressed.
    session_id: SessionId | None = None


class StepEntry(_Entry, frozen=True, tag="step"):
    model: str
    text: str
    reasoning: str
    calls: list[StepCall]
    usage: Usage | None = None
    clipped: bool = False


class TurnEndedEntry(_Entry, frozen=True, tag="turn-ended"):
    outcome: Literal["done", "failed", "stopped", "interrupted"]
    code: str | None = None
    message: str | None = None


Entry = PromptEntry | TurnStartedEntry | InputEntry | NoteEntry | StepEntry | TurnEndedEntry
