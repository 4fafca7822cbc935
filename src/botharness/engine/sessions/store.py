"""Session rows: who owns each Session, and whether a Turn is open in it."""

from typing import Literal, NewType

import msgspec

from botharness.core.errors import NotFound
from botharness.core.events import Event
from botharness.core.ids import new_id
from botharness.core.transaction import Reader, Transaction

SessionId = NewType("SessionId", str)

#: `running` at start-up means that the Host died in this Turn. `held` waits between two steps, and `parked`
#: for the result of a call.
State = Literal["idle", "running", "held", "parked"]

#: Each Turn takes place in one room, and its requests hold nothing that was logged in another. Besides this one there
#: are task rooms, and side rooms for people who may not know what the Session's owner knows.
MAIN_ROOM = ""
#: Starts the name of a room for one recurring task. It has the main room's prompt, and only its own latest messages.
TASK_ROOM = "task:"


def is_private(room: str) -> bool:
    return room == MAIN_ROOM or room.startswith(TASK_ROOM)


class Session(msgspec.Struct, frozen=True):
    """The only source of a Session's authority."""

    id: SessionId
    owner: str
    role: str
    #: A Subagent's Assignment.
    parent_id: SessionId | None = None

    @property
    def root_id(self) -> SessionId:
        """The Session whose folder and permissions this one works under."""
        return self.parent_id or self.id


class Progress(msgspec.Struct, frozen=True):
    state: State
    stop_requested: bool
    #: Grows with every input that the model is shown, and with nothing else.
    inputs_seen: int
    #: The code of the last Turn's failure, until the next Turn starts.
    failure: str | None


class Woken(Event, frozen=True):
    session_id: SessionId


class StopRequested(Event, frozen=True):
    session_id: SessionId


def create(tx: Transaction, *, owner: str, role: str, parent_id: SessionId | None = None) -> Session:
    session = Session(SessionId(new_id()), owner, role, parent_id)
    tx.execute(
        "INSERT INTO sessions (id, owner, role, parent_id, created_at) VALUES (?, ?, ?, ?, ?)",
        (session.id, owner, role, parent_id, tx.now),
    )
    return session


def get(db: Reader, session_id: SessionId) -> Session:
    row = db.row("SELECT id, owner, role, parent_id FROM sessions WHERE id = ?", (session_id,))
    if row is None:
        raise NotFound("There is no Session {session_id}.", session_id=session_id)
    return Session(*row)


def owned(db: Reader, owner: str, session_id: SessionId) -> Session:
    """Another owner's Session looks the same as one that does not exist."""
    row = db.row("SELECT id, owner, role, parent_id FROM sessions WHERE id = ? AND owner = ?", (session_id, owner))
    if row is None:
        raise NotFound("This Bot has no Session {session_id!r}.", session_id=session_id)
    return Session(*row)


def room(db: Reader, session_id: SessionId) -> str:
    """Where the open Turn is, or the last one was."""
    return str(db.value("SELECT room FROM sessions WHERE id = ?", (session_id,)))


def enter(tx: Transaction, session_id: SessionId, room: str) -> None:
    tx.execute("UPDATE sessions SET room = ?1 WHERE id = ?2 AND room != ?1", (room, session_id))


def is_archived(db: Reader, session_id: SessionId) -> bool:
    return db.value("SELECT archived_at FROM sessions WHERE id = ?", (session_id,)) is not None


def progress(db: Reader, session_id: SessionId) -> Progress:
    sql = "SELECT state, stop_requested, inputs_seen, failure FROM sessions WHERE id = ?"
    return Progress(*db.row(sql, (session_id,)))


def unfinished(db: Reader) -> list[SessionId]:
    return db.column("SELECT id FROM sessions WHERE state != 'idle' OR stop_requested")


def unfinished_children(db: Reader, session_id: SessionId) -> list[SessionId]:
    sql = """
        SELECT id FROM sessions WHERE parent_id = ? AND (
            state != 'idle' OR EXISTS (SELECT 1 FROM session_inputs WHERE session_id = id AND mode != 'context-update')
        )"""
    return db.column(sql, (session_id,))


def failed(db: Reader, role: str) -> list[SessionId]:
    return db.column("SELECT id FROM sessions WHERE failure IS NOT NULL AND role = ?", (role,))


def request_stop(tx: Transaction, session_id: SessionId) -> None:
    """The Turn ends as `stopped` at once, or as soon as the Host is back."""
    stop_after_step(tx, session_id)
    tx.emit(StopRequested(session_id))


def stop_after_step(tx: Transaction, session_id: SessionId) -> None:
    """The Turn starts no further call. What runs beside it, such as a job, goes on."""
    tx.execute("UPDATE sessions SET stop_requested = 1 WHERE id = ?", (session_id,))


def mark(tx: Transaction, session_id: SessionId, state: Literal["running", "held", "parked"]) -> None:
    tx.execute("UPDATE sessions SET state = ?, failure = NULL WHERE id = ?", (state, session_id))


def mark_idle(tx: Transaction, session_id: SessionId, failure: str | None) -> None:
    sql = "UPDATE sessions SET state = 'idle', stop_requested = 0, crashes = 0, failure = ? WHERE id = ?"
    tx.execute(sql, (failure, session_id))


def clear_failure(tx: Transaction, session_id: SessionId) -> bool:
    return tx.execute("UPDATE sessions SET failure = NULL WHERE id = ? AND failure IS NOT NULL", (session_id,)) > 0


def set_briefing(tx: Transaction, session_id: SessionId, text: str) -> bool:
    """Says whether it differs from what the Session was last told."""
    return tx.execute("UPDATE sessions SET briefing = ?1 WHERE id = ?2 AND briefing != ?1", (text, session_id)) > 0


def count_input(tx: Transaction, session_id: SessionId) -> None:
    tx.execute("UPDATE sessions SET inputs_seen = inputs_seen + 1 WHERE id = ?", (session_id,))


def count_crash(tx: Transaction, session_id: SessionId) -> int:
    """Returns how often the Host has died in this Turn since it last finished a step."""
    return int(tx.value("UPDATE sessions SET crashes = crashes + 1 WHERE id = ? RETURNING crashes", (session_id,)))


def forgive_crashes(tx: Transaction, session_id: SessionId) -> None:
    tx.execute("UPDATE sessions SET crashes = 0 WHERE id = ? AND crashes != 0", (session_id,))


def note_clean_shutdown(tx: Transaction) -> None:
    """The next start counts a crash for every open Turn. This cancels it in advance."""
    tx.execute("UPDATE sessions SET crashes = crashes - 1 WHERE state = 'running'")


def set_title(tx: Transaction, session_id: SessionId, title: str | None) -> None:
    tx.execute("UPDATE sessions SET title = ? WHERE id = ?", (title, session_id))


def set_archived(tx: Transaction, session_id: SessionId, archived: bool) -> None:
    tx.execute("UPDATE sessions SET archived_at = ? WHERE id = ?", (tx.now if archived else None, session_id))


def mark_deleted(tx: Transaction, session_id: SessionId) -> list[SessionId]:
    """Returns it and its children."""
    sql = "UPDATE sessions SET deleted_at = ?2, title = NULL WHERE id = ?1 OR parent_id = ?1 RETURNING id"
    return tx.column(sql, (session_id, tx.now))


def delete_all_of(tx: Transaction, owner: str) -> None:
    tx.execute("DELETE FROM sessions WHERE owner = ?", (owner,))
