"""Input that waits, durably, for its place in a Session's log."""

from typing import Literal

import msgspec

from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.log import Input, Note
from botharness.engine.sessions.store import MAIN_ROOM, SessionId, Woken

#: `context-update` joins the next step and wakes nothing. `next-step` steers a running Turn or starts one.
#: `next-turn` waits for the running Turn to end.
Mode = Literal["context-update", "next-step", "next-turn"]

_decode = msgspec.json.Decoder(Input | Note).decode


def deliver(tx: Transaction, session_id: SessionId, event: Input | Note, mode: Mode, room: str = MAIN_ROOM) -> None:
    sql = "INSERT INTO session_inputs (session_id, mode, room, event) VALUES (?, ?, ?, ?)"
    tx.execute(sql, (session_id, mode, room, to_json(event)))
    if mode != "context-update":
        tx.emit(Woken(session_id))


def deliver_latest(tx: Transaction, session_id: SessionId, note: Note, most: int) -> None:
    """A `context-update` for the main room, where only the latest few of its topic wait."""
    deliver(tx, session_id, note, "context-update")
    waiting = "SELECT seq FROM session_inputs WHERE session_id = ? AND event ->> 'topic' = ? ORDER BY seq DESC"
    tx.execute(f"DELETE FROM session_inputs WHERE seq IN ({waiting} LIMIT -1 OFFSET ?)", (session_id, note.topic, most))


def would_wake(db: Reader, session_id: SessionId) -> bool:
    sql = "SELECT 1 FROM session_inputs WHERE session_id = ? AND mode != 'context-update' LIMIT 1"
    return db.value(sql, (session_id,)) is not None


def would_steer(db: Reader, session_id: SessionId) -> bool:
    sql = "SELECT 1 FROM session_inputs WHERE session_id = ? AND mode = 'next-step' LIMIT 1"
    return db.value(sql, (session_id,)) is not None


def asks_for_compaction(db: Reader, session_id: SessionId) -> bool:
    """Of the main room. That of a side room waits for the next Turn there."""
    sql = "SELECT 1 FROM session_inputs WHERE session_id = ? AND room = ? AND event ->> 'cut' NOT NULL LIMIT 1"
    return db.value(sql, (session_id, MAIN_ROOM)) is not None


def sessions_to_wake(db: Reader) -> list[SessionId]:
    return db.column("SELECT DISTINCT session_id FROM session_inputs WHERE mode != 'context-update'")


def release_for_new_turn(tx: Transaction, session_id: SessionId) -> None:
    tx.execute(
        "UPDATE session_inputs SET mode = 'next-step' WHERE session_id = ? AND mode = 'next-turn'", (session_id,)
    )


def take(tx: Transaction, session_id: SessionId, room: str) -> list[Input | Note]:
    """Only a `context-update` waits for its own room."""
    sql = """
        DELETE FROM session_inputs WHERE session_id = ?
        AND (mode = 'next-step' OR (mode = 'context-update' AND room = ?)) RETURNING seq, event"""
    return [_decode(event) for _, event in sorted(tx.rows(sql, (session_id, room)))]


def wake_with_waiting(tx: Transaction, session_id: SessionId) -> None:
    tx.execute("UPDATE session_inputs SET mode = 'next-step' WHERE session_id = ?", (session_id,))
    tx.emit(Woken(session_id))


def keep_without_waking(tx: Transaction, session_id: SessionId) -> None:
    tx.execute("UPDATE session_inputs SET mode = 'context-update' WHERE session_id = ?", (session_id,))


def withdraw(tx: Transaction, session_id: SessionId, note: Note) -> bool:
    """Says whether it was still waiting."""
    return tx.execute("DELETE FROM session_inputs WHERE session_id = ? AND event = ?", (session_id, to_json(note))) > 0
