"""Assignment rows."""

from typing import Any, Literal

import msgspec

from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.events import Broadcast
from botharness.core.records import Record, to_json
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.role_names import ASSIGNMENT
from botharness.engine.sessions.store import Session, SessionId

#: `waiting` is for the Assignments named in `after` and then for a slot, and holds none.
Activity = Literal["waiting", "working", "idle", "error", "stopping", "stopped"]
ReportState = Literal["progress", "completed", "blocked", "waiting-human", "failed"]

#: How many Assignments work at once, across all Bots.
LIMIT = Setting[int]("assignment-limit", int, 3)

_SELECT = """
    SELECT session_id, bot_slug, purpose, activity, key, latest_report, open_ask, created_at, updated_at
    FROM assignments"""
_UNARCHIVED = "(SELECT archived_at FROM sessions WHERE id = session_id) IS NULL"


class Report(Record, frozen=True):
    #: Of its Source Event.
    id: EventId
    state: ReportState
    summary: str
    at: Timestamp


class StoredAssignment(msgspec.Struct, frozen=True):
    session_id: SessionId
    slug: Slug
    purpose: str
    activity: Activity
    key: str | None
    latest_report: Report | None
    #: The report that still wants an answer.
    open_ask: Report | None
    created_at: Timestamp
    updated_at: Timestamp

    @property
    def session(self) -> Session:
        return Session(self.session_id, self.slug, ASSIGNMENT)

    def ended_as(self, state: ReportState) -> bool:
        return self.activity == "idle" and self.latest_report is not None and self.latest_report.state == state


class AssignmentsChanged(Broadcast, frozen=True):
    """`assignments` has a new answer for this Bot."""

    topic = "assignments/changed"
    slug: Slug


def insert(tx: Transaction, session: Session, purpose: str, key: str | None, after: list[SessionId]) -> None:
    sql = """
        INSERT INTO assignments (session_id, bot_slug, purpose, key, activity, created_at, updated_at)
        VALUES (?, ?, ?, ?, 'waiting', ?, ?)"""
    tx.execute(sql, (session.id, session.owner, purpose, key, tx.now, tx.now))
    for after_id in after:
        tx.execute("INSERT OR IGNORE INTO assignment_dependencies VALUES (?, ?)", (session.id, after_id))
    tx.emit(AssignmentsChanged(Slug(session.owner)))


def set_activity(tx: Transaction, assignment: StoredAssignment, activity: Activity) -> None:
    _set(tx, assignment, "activity", activity)
    if activity in ("working", "stopped"):
        set_failure(tx, assignment, None)


def set_failure(tx: Transaction, assignment: StoredAssignment, told_in: EventId | None) -> None:
    tx.execute("UPDATE assignments SET failure_id = ? WHERE session_id = ?", (told_in, assignment.session_id))


def set_report(tx: Transaction, assignment: StoredAssignment, report: Report) -> None:
    sql = "INSERT INTO assignment_reports (report_id, session_id, state) VALUES (?, ?, ?)"
    tx.execute(sql, (report.id, assignment.session_id, report.state))
    _set(tx, assignment, "latest_report", to_json(report))


def set_open_ask(tx: Transaction, assignment: StoredAssignment, ask: Report | None) -> None:
    _set(tx, assignment, "open_ask", to_json(ask) if ask else None)


def record_answer(tx: Transaction, report_id: EventId, answer: str) -> None:
    sql = "UPDATE assignment_reports SET answered_at = ?, answer = ? WHERE report_id = ?"
    tx.execute(sql, (tx.now, answer, report_id))


def delete(tx: Transaction, assignment: StoredAssignment) -> None:
    tx.execute("DELETE FROM assignment_dependencies WHERE ?1 IN (session_id, after_id)", (assignment.session_id,))
    tx.execute("DELETE FROM assignments WHERE session_id = ?", (assignment.session_id,))
    tx.emit(AssignmentsChanged(assignment.slug))


def get(db: Reader, slug: Slug, session_id: SessionId) -> StoredAssignment:
    for assignment in _where(db, "session_id = ? AND bot_slug = ?", session_id, slug):
        return assignment
    raise NotFound("This Bot has no Assignment {session_id!r}.", session_id=session_id)


def of(db: Reader, session: Session) -> StoredAssignment:
    return get(db, Slug(session.owner), session.id)


def holding_key(db: Reader, slug: Slug, key: str) -> StoredAssignment | None:
    """Failing, or being stopped or archived, releases a key."""
    found = _where(
        db, f"bot_slug = ? AND key = ? AND {_UNARCHIVED} AND activity IN ('waiting', 'working', 'idle')", slug, key
    )
    return found[-1] if found else None


def newest(db: Reader, slug: Slug, *, limit: int, offset: int = 0) -> list[StoredAssignment]:
    return _where(db, f"bot_slug = ? AND {_UNARCHIVED} ORDER BY rowid DESC LIMIT ? OFFSET ?", slug, limit, offset)


def unfinished(db: Reader, slug: Slug, *, limit: int) -> list[StoredAssignment]:
    """Those under way first, then the newest that failed or want an answer."""
    condition = f"""
        bot_slug = ? AND {_UNARCHIVED} AND (activity IN ('waiting', 'working', 'error') OR open_ask IS NOT NULL)
        ORDER BY activity IN ('waiting', 'working') DESC, rowid DESC LIMIT ?"""
    return _where(db, condition, slug, limit)


def still_open(db: Reader, slug: Slug) -> list[StoredAssignment]:
    condition = "bot_slug = ? AND (activity IN ('waiting', 'working') OR open_ask IS NOT NULL) ORDER BY rowid"
    return _where(db, condition, slug)


def asking(db: Reader) -> list[StoredAssignment]:
    return _where(db, f"open_ask IS NOT NULL AND {_UNARCHIVED}")


def dependencies(db: Reader, session_id: SessionId) -> list[StoredAssignment]:
    named = "SELECT after_id FROM assignment_dependencies WHERE session_id = ?"
    return _where(db, f"session_id IN ({named}) ORDER BY rowid", session_id)


def waiting_for(db: Reader, session_id: SessionId) -> list[StoredAssignment]:
    dependents = "SELECT session_id FROM assignment_dependencies WHERE after_id = ?"
    return _where(db, f"session_id IN ({dependents}) AND activity = 'waiting' ORDER BY rowid", session_id)


def waiting(db: Reader) -> list[StoredAssignment]:
    return _where(db, "activity = 'waiting' ORDER BY rowid")


def has_any(db: Reader, slug: Slug) -> bool:
    return db.value("SELECT 1 FROM assignments WHERE bot_slug = ? LIMIT 1", (slug,)) is not None


def slots_in_use(db: Reader) -> int:
    return int(db.value("SELECT count(*) FROM assignments WHERE activity IN ('working', 'stopping')"))


def _set(tx: Transaction, assignment: StoredAssignment, column: str, value: str | None) -> None:
    sql = f"UPDATE assignments SET {column} = ?, updated_at = ? WHERE session_id = ?"
    tx.execute(sql, (value, tx.now, assignment.session_id))
    tx.emit(AssignmentsChanged(assignment.slug))


def _where(db: Reader, condition: str, *parameters: str | int) -> list[StoredAssignment]:
    return [_from_row(row) for row in db.rows(f"{_SELECT} WHERE {condition}", parameters)]


def _from_row(row: Any) -> StoredAssignment:
    session_id, slug, purpose, activity, key, report, ask, created_at, updated_at = row
    latest, open_ask = (msgspec.json.decode(each, type=Report) if each else None for each in (report, ask))
    return StoredAssignment(session_id, slug, purpose, activity, key, latest, open_ask, created_at, updated_at)
