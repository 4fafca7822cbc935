"""The append-only Session log. Every model request can be rebuilt from it."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Literal

import msgspec

from botharness.core.events import Event
from botharness.core.records import Record
from botharness.core.sentence_json import encode_with_sentences
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.markup import tagged
from botharness.engine.sessions.store import Session, SessionId
from botharness.models.interface import Image, Message, Reply, ToolSpec, UserMessage

_LATEST_PROMPT = "SELECT max(seq) FROM session_events WHERE session_id = :id AND room = :room AND kind = 'Prompt'"


class _Event(Record, frozen=True, tag=True):
    pass


class Prompt(_Event, frozen=True):
    """The frozen start of every request that follows. A fork begins with one that has only its messages."""

    system: str
    tools: list[ToolSpec]
    #: After a compaction: the note that stands in for what was cut, its summarised part, and the messages kept.
    recap: str = ""
    summary: str = ""
    carried: list[Message] = []  # noqa: RUF012 (msgspec copies it)
    #: The summary failed, so what was cut is in no notes.
    trimmed: bool = False
    version: int = 1

    def opening(self) -> list[Message]:
        return [UserMessage(tagged("host-note", self.recap)), *self.carried] if self.recap else list(self.carried)


class TurnStarted(_Event, frozen=True):
    pass


class Input(_Event, frozen=True):
    """Something new from outside the Session."""

    text: str
    images: tuple[Image, ...] = ()
    #: Paths of the files that came with it. Those that are small enough follow in an `Input` of their own.
    files: tuple[str, ...] = ()
    #: Set if `text` is a message from the Bot's own Human, with nothing around it: when it was written, for them.
    said_at: str | None = None


#: What a compaction takes out of the prompt: the older messages, or all of them and their summary too.
Cut = Literal["older", "all"]


class Note(_Event, frozen=True):
    """The Host speaking to the model."""

    text: str
    #: The next response may call no tool.
    text_only: bool = False
    declares: tuple[ToolSpec, ...] = ()
    #: Asks for a compaction. The text is then only for those who read the log.
    cut: Cut | None = None
    #: Notes that wait under one topic can be limited to the latest few.
    topic: str = ""


class Response(_Event, frozen=True):
    reply: Reply


class CallStarted(_Event, frozen=True):
    """Recorded before a call with an outside effect, so that a crash cannot repeat it."""

    call_id: str


class CallParked(_Event, frozen=True):
    """The call's result will come from a person, or from another Session."""

    call_id: str
    for_person: bool


class Result(_Event, frozen=True):
    call_id: str
    content: str
    #: The refusal's code.
    error: str | None = None
    ends_turn: bool = False
    images: tuple[Image, ...] = ()
    #: Tools that every request has from here on.
    declares: tuple[ToolSpec, ...] = ()


class TurnEnded(_Event, frozen=True):
    outcome: Literal["done", "failed", "stopped", "interrupted"]
    code: str | None = None
    message: str | None = None


LogEvent = Prompt | TurnStarted | Input | Note | Response | CallStarted | CallParked | Result | TurnEnded

_decoder = msgspec.json.Decoder(LogEvent)
decode = _decoder.decode


class Logged(Event, frozen=True):
    session: Session
    seq: int
    event: LogEvent


class LogErasing(Event, frozen=True):
    """Reactions still see the Session's events."""

    session_id: SessionId


def append(tx: Transaction, session: Session, room: str, event: LogEvent) -> int:
    seq: int = tx.value(
        "INSERT INTO session_events (session_id, at, kind, room, event) VALUES (?, ?, ?, ?, ?) RETURNING seq",
        (session.id, tx.now, type(event).__name__, room, encode_with_sentences(event).decode()),
    )
    tx.emit(Logged(session, seq, event))
    return seq


def last_seq(db: Reader, session_id: SessionId, room: str) -> int:
    return db.value("SELECT max(seq) FROM session_events WHERE session_id = ? AND room = ?", (session_id, room)) or 0


def last_response_at(db: Reader, session_id: SessionId, room: str) -> datetime | None:
    sql = "SELECT at FROM session_events WHERE session_id = ? AND room = ? AND kind = 'Response' ORDER BY seq DESC"
    at = db.value(f"{sql} LIMIT 1", (session_id, room))
    return datetime.fromisoformat(at) if at else None


def since_latest_prompt(db: Reader, session_id: SessionId, room: str) -> list[LogEvent]:
    """A Turn waits for this, so the events come as one value, and are decoded in one call."""
    sql = f"""
        SELECT CAST(group_concat(event, char(10)) AS BLOB) FROM (
            SELECT event FROM session_events WHERE session_id = :id AND room = :room AND
            seq >= coalesce(({_LATEST_PROMPT}), 0) ORDER BY seq
        )"""
    return _decoder.decode_lines(db.value(sql, {"id": session_id, "room": room}) or b"")


def is_in_prompt(db: Reader, session_id: SessionId, room: str, pieces: Iterable[str]) -> bool:
    """Whether the next request holds any of these. They must need no escaping in JSON."""
    sql = f"""
        SELECT 1 FROM session_events WHERE session_id = :id AND room = :room AND seq >= coalesce(({_LATEST_PROMPT}), 0)
        AND instr(event, :piece) LIMIT 1"""
    return any(db.value(sql, {"id": session_id, "room": room, "piece": piece}) for piece in pieces)


def time_of_compaction(db: Reader, session_id: SessionId, room: str) -> str | None:
    """When the latest prompt took the place of another. None while the first one stands."""
    sql = """
        SELECT at FROM session_events WHERE session_id = ? AND room = ? AND kind = 'Prompt'
        ORDER BY seq DESC LIMIT 2"""
    times: list[str] = db.column(sql, (session_id, room))
    return times[0] if times[1:] else None


def recent(db: Reader, session_id: SessionId, count: int, up_to_seq: int | None = None) -> list[tuple[int, str]]:
    """The latest inputs, steps and endings, each as its seq and JSON, oldest first, without reasoning or images."""
    sql = """
        SELECT seq, json_remove(event, '$.reply.reasoning', '$.reply.opaque', '$.reply.usage', '$.images', '$.declares')
        FROM session_events WHERE session_id = ? AND seq <= coalesce(?, 1 << 62)
        AND kind IN ('Input', 'Response', 'Result', 'TurnEnded') ORDER BY seq DESC LIMIT ?"""
    return db.rows(sql, (session_id, up_to_seq, count))[::-1]


def latest_calls(db: Reader, session_id: SessionId) -> str:
    """Those of the latest response, as JSON."""
    sql = """
        SELECT event -> '$.reply.calls' FROM session_events WHERE session_id = ? AND kind = 'Response'
        ORDER BY seq DESC LIMIT 1"""
    return db.value(sql, (session_id,)) or ""


def refusals_seen(db: Reader, session_id: SessionId) -> list[str]:
    """The codes of the refusals that the model was shown just before its latest response."""
    sql = """
        SELECT event ->> 'error' FROM session_events WHERE session_id = :id AND kind = 'Result'
        AND seq BETWEEN ({0} OFFSET 1) AND ({0})"""
    latest = "SELECT seq FROM session_events WHERE session_id = :id AND kind = 'Response' ORDER BY seq DESC LIMIT 1"
    return [code for code in db.column(sql.format(latest), {"id": session_id}) if code]


def erase(tx: Transaction, session_id: SessionId) -> None:
    """For a Session that is deleted."""
    tx.emit(LogErasing(session_id))
    truncate(tx, session_id, 0)


def input_texts(db: Reader, session_id: SessionId) -> list[str]:
    sql = "SELECT event ->> 'text' FROM session_events WHERE session_id = ? AND kind = 'Input' ORDER BY seq"
    return db.column(sql, (session_id,))


def count_responses(db: Reader, session_id: SessionId) -> int:
    return int(
        db.value("SELECT count(*) FROM session_events WHERE session_id = ? AND kind = 'Response'", (session_id,))
    )


def truncate(tx: Transaction, session_id: SessionId, after: int) -> None:
    """For a purge: drops every event after this one, and all that waits to be logged."""
    tx.execute("DELETE FROM session_events WHERE session_id = ? AND seq > ?", (session_id, after))
    tx.execute("DELETE FROM session_inputs WHERE session_id = ?", (session_id,))
    tx.execute("UPDATE sessions SET briefing = '', resolution = NULL WHERE id = ?", (session_id,))


def move_paths(tx: Transaction, moved: Mapping[str, str]) -> None:
    for paths in moved.items():
        tx.execute("UPDATE session_events SET event = replace(event, ?1, ?2) WHERE instr(event, ?1)", paths)
