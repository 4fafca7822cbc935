"""A Bot's Sessions as a person sees them: what each is for, where it works and how it stands."""

from collections.abc import Mapping
from typing import Literal

import msgspec

from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.store import Activity, Report
from botharness.bots.access.authority import folder_of
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.text import shorten
from botharness.core.transaction import Reader
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.role_names import ASSIGNMENT, ORCHESTRATOR
from botharness.engine.sessions.status import IDLE, Status
from botharness.engine.sessions.store import Session, SessionId

Range = Literal["current", "all"]

_LONGEST_TEXT = 300
#: Finished Assignments that stay in `current`, so that a row does not vanish at the moment it has a result.
_LATELY_FINISHED = 3
_FINISHED = "(activity = 'stopped' OR activity = 'idle' AND latest_report ->> 'state' IS 'completed')"


class SessionSummary(Record, frozen=True):
    session_id: SessionId
    slug: Slug
    #: `orchestrator`, `assignment` or `subagent`.
    role: str
    created_at: Timestamp
    updated_at: Timestamp
    status: Status
    #: The title that it was given, or else the start of its purpose or task.
    title: str | None = None
    parent_id: SessionId | None = None
    #: The granted folder that it works in. Without one it works in Memory, or in a scratch folder.
    workspace: str | None = None
    assignment_activity: Activity | None = None
    #: With only the start of its summary.
    latest_report: Report | None = None
    #: The code of its last Turn's failure.
    failure: str | None = None
    archived: bool = False
    #: An Assignment that would be working, but for a paused goal or Bot, or a spend cap.
    paused: bool = False


def assignment_ids(db: Reader, slug: Slug, range: Range, *, limit: int, offset: int) -> list[SessionId]:
    """Newest first."""
    sql = f"""
        WITH listed AS NOT MATERIALIZED (
            SELECT a.rowid AS place, a.* FROM assignments a JOIN sessions s ON s.id = a.session_id
            WHERE a.bot_slug = :slug AND s.deleted_at IS NULL AND (:all OR s.archived_at IS NULL)
        )
        SELECT session_id FROM listed WHERE :all OR NOT {_FINISHED} OR place IN (
            SELECT place FROM listed WHERE {_FINISHED} ORDER BY updated_at DESC, place DESC LIMIT {_LATELY_FINISHED}
        ) ORDER BY place DESC LIMIT :limit OFFSET :offset"""
    return db.column(sql, {"slug": slug, "all": range == "all", "limit": limit, "offset": offset})


def subagent_ids(db: Reader, session_id: SessionId, *, limit: int) -> list[SessionId]:
    """Newest first."""
    return db.column("SELECT id FROM sessions WHERE parent_id = ? ORDER BY rowid DESC LIMIT ?", (session_id, limit))


def open_card(db: Reader, session_id: SessionId) -> EventId | None:
    sql = "SELECT message_id FROM decisions WHERE state = 'pending' AND session_id = ? ORDER BY rowid LIMIT 1"
    message_id: EventId | None = db.value(sql, (session_id,))
    return message_id


def summary(
    db: Reader,
    profile: Profile,
    statuses: Mapping[str, Mapping[Session, Status]],
    holds: list[Hold],
    session_id: SessionId,
) -> SessionSummary:
    sql = """
        SELECT title, archived_at, failure, created_at,
            (SELECT at FROM session_events WHERE session_id = id ORDER BY seq DESC LIMIT 1)
        FROM sessions WHERE id = ? AND deleted_at IS NULL"""
    if (row := db.row(sql, (session_id,))) is None:
        raise NotFound("There is no Session {session_id}.", session_id=session_id)
    given_title, archived_at, failure, created_at, logged_at = row
    session = sessions.get(db, session_id)
    assignment = assignments.of(db, session) if session.role == ASSIGNMENT else None
    report = assignment.latest_report if assignment else None
    title = given_title or (assignment.purpose if assignment else _task(db, session))
    status = statuses.get(session.owner, {}).get(session, IDLE)
    is_halted = assignment is not None and assignment.activity == "working" and status == IDLE
    return SessionSummary(
        session_id=session_id,
        slug=Slug(session.owner),
        role=session.role,
        created_at=created_at,
        updated_at=logged_at or created_at,
        status=status,
        title=title and shorten(title, _LONGEST_TEXT),
        parent_id=session.parent_id,
        workspace=_workspace(db, profile, session),
        assignment_activity=assignment.activity if assignment else None,
        latest_report=report and msgspec.structs.replace(report, summary=shorten(report.summary, _LONGEST_TEXT)),
        failure=failure,
        archived=archived_at is not None,
        paused=is_halted and any(hold.holds(db, session) for hold in holds),
    )


def _task(db: Reader, session: Session) -> str | None:
    if session.role == ORCHESTRATOR:
        return None
    sql = "SELECT event ->> 'text' FROM session_events WHERE session_id = ? AND kind = 'Input' ORDER BY seq LIMIT 1"
    task: str | None = db.value(sql, (session.id,))
    return task


def _workspace(db: Reader, profile: Profile, session: Session) -> str | None:
    if session.role == ORCHESTRATOR:
        return None
    folder = folder_of(db, profile, session)
    return None if folder.is_relative_to(profile.scratch(session.owner)) else str(folder)
