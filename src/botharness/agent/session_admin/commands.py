"""Each takes the slug of the Bot that must own the Session."""

from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.store import AssignmentsChanged
from botharness.agent.session_admin import inheritance
from botharness.bots.access import grants
from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Event
from botharness.core.records import Record
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.compaction import portable
from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Prompt
from botharness.engine.sessions.role_names import ASSIGNMENT
from botharness.engine.sessions.store import Session, SessionId

_FORKED = "What follows is from the Session that you were forked from. You have only the tools listed for you now."

_SELECT = """
    SELECT s.id, s.role, coalesce(s.title, a.purpose, 'Orchestrator'), s.archived_at IS NOT NULL,
           s.created_at, a.activity
    FROM sessions s LEFT JOIN assignments a ON a.session_id = s.id
    WHERE s.owner = ? AND s.parent_id IS NULL AND s.deleted_at IS NULL"""


class ManagedSession(Record, frozen=True):
    session_id: SessionId
    role: str
    title: str
    archived: bool
    created_at: Timestamp
    activity: str | None = None


class SessionDeleted(Event, frozen=True):
    slug: Slug
    session_id: SessionId


def get(db: Reader, slug: Slug, session_id: SessionId) -> ManagedSession:
    for session in _where(db, slug, "AND s.id = ?", session_id):
        return session
    raise NotFound("This Bot has no Session {session_id!r}.", session_id=session_id)


def newest(db: Reader, slug: Slug, *, archived: bool, limit: int, offset: int) -> list[ManagedSession]:
    condition = "AND (s.archived_at IS NOT NULL) = ? ORDER BY s.rowid DESC LIMIT ? OFFSET ?"
    return _where(db, slug, condition, archived, limit, offset)


def rename(tx: Transaction, slug: Slug, session_id: SessionId, title: str) -> ManagedSession:
    """An empty title brings back the default."""
    sessions.set_title(tx, get(tx, slug, session_id).session_id, one_line(title) or None)
    return _changed(tx, slug, session_id)


def archive(tx: Transaction, slug: Slug, session_id: SessionId) -> ManagedSession:
    require_at_rest(tx, slug, session_id)
    sessions.set_archived(tx, session_id, True)
    return _changed(tx, slug, session_id)


def restore(tx: Transaction, slug: Slug, session_id: SessionId) -> ManagedSession:
    sessions.set_archived(tx, get(tx, slug, session_id).session_id, False)
    return _changed(tx, slug, session_id)


def fork(tx: Transaction, routes: AssignmentRoutes, slug: Slug, session_id: SessionId, text: str) -> ManagedSession:
    """The fork is an Assignment, whatever its source is, so a fork of an Orchestrator cannot speak."""
    source = History.load(tx, Session(session_id, slug, get(tx, slug, session_id).role))
    messages = source.messages[: -1 - len(source.steps[-1].results)] if source.open_call else source.messages
    carried = [portable(each) for each in messages]
    bound = grants.bound_to(tx, session_id)
    fork_id = assignment_commands.create(
        tx, routes, slug, text, grant_id=bound.grant_id if bound else None, key=None, after=[], model=None, effort=None
    )
    History(Session(fork_id, slug, ASSIGNMENT)).append(tx, Prompt("", [], recap=_FORKED, carried=carried))
    if source.session.role == ASSIGNMENT:
        inheritance.record(tx, fork_id, session_id)
    return get(tx, slug, fork_id)


def delete(tx: Transaction, slug: Slug, session_id: SessionId) -> None:
    """The row stays, emptied, because cards and Inbox items still name it."""
    require_at_rest(tx, slug, session_id)
    assignments.delete(tx, assignments.get(tx, slug, session_id))
    for each in sessions.mark_deleted(tx, session_id):
        log.erase(tx, each)
    tx.emit(SessionDeleted(slug, session_id))


def require_at_rest(db: Reader, slug: Slug, session_id: SessionId) -> None:
    session = get(db, slug, session_id)
    if session.role != ASSIGNMENT:
        raise Refusal("session-protected", "A Bot cannot be without its Orchestrator. Pause the Bot instead.")
    if session.activity in ("waiting", "working", "stopping") or assignments.waiting_for(db, session_id):
        raise Refusal("session-busy", "This Assignment, or one that comes after it, is not over. Stop that first.")


def _changed(tx: Transaction, slug: Slug, session_id: SessionId) -> ManagedSession:
    tx.emit(AssignmentsChanged(slug))
    return get(tx, slug, session_id)


def _where(db: Reader, slug: Slug, condition: str, *parameters: str | int) -> list[ManagedSession]:
    return [
        ManagedSession(session_id, role, shorten(one_line(title[:1000]), 200), bool(archived), created_at, activity)
        for session_id, role, title, archived, created_at, activity in db.rows(
            f"{_SELECT} {condition}", (slug, *parameters)
        )
    ]
