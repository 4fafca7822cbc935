from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.tools import Offset
from botharness.agent.session_admin import commands, policies
from botharness.agent.session_admin.commands import ManagedSession
from botharness.agent.session_admin.methods import Title
from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.core.sentences import Sentence
from botharness.core.text import shorten_middle
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval

_PAGE = 20
_EVENTS = 10
_VERBS = {
    "session_list": Sentence("list"),
    "session_read": Sentence("read"),
    "session_rename": Sentence("rename"),
    "session_send": Sentence("message"),
    "session_fork": Sentence("fork"),
    "session_archive": Sentence("archive"),
    "session_restore": Sentence("restore"),
    "session_delete": Sentence("delete"),
}


@tool(family="sessions")
def session_list(
    db: Reader, call: ToolCall, approver: Approver, /, archived: bool = False, offset: Offset = 0
) -> list[ManagedSession]:
    """List your Sessions, or the archived ones, newest first, 20 at a time."""
    return commands.newest(db, _permitted(db, call, approver), archived=archived, limit=_PAGE, offset=offset)


@tool(family="sessions")
def session_read(
    db: Reader, call: ToolCall, approver: Approver, /, session_id: SessionId, up_to_seq: Offset | None = None
) -> str:
    """Read the last ten events in the log of one of your Sessions, or the ten up to a seq."""
    _permitted(db, call, approver, sessions.owned(db, call.session.owner, session_id).root_id)
    events = log.recent(db, session_id, _EVENTS, up_to_seq)
    return "\n".join(f"{seq} {shorten_middle(event, call.room // _EVENTS)}" for seq, event in events) or "[No events.]"


@tool(family="sessions")
def session_rename(
    tx: Transaction, call: ToolCall, approver: Approver, /, session_id: SessionId, title: Title
) -> ManagedSession:
    """Give one of your Sessions a title."""
    return commands.rename(tx, _permitted(tx, call, approver, session_id, title), session_id, title)


@tool(family="sessions")
def session_send(
    tx: Transaction, call: ToolCall, approver: Approver, /, session_id: SessionId, text: str
) -> ManagedSession:
    """Send a message to one of your Assignments or forks, which steers or resumes it."""
    slug = _permitted(tx, call, approver, session_id, text)
    assignment_commands.request(tx, assignments.get(tx, slug, session_id), text, "next-step")
    return commands.get(tx, slug, session_id)


@tool(family="sessions")
def session_fork(
    tx: Transaction, routes: AssignmentRoutes, call: ToolCall, approver: Approver, /, session_id: SessionId, text: str
) -> ManagedSession:
    """Start an Assignment with a copy of a Session's history, even this one's, and `text` as its brief."""
    return commands.fork(tx, routes, _permitted(tx, call, approver, session_id, text), session_id, text)


@tool(family="sessions")
def session_archive(tx: Transaction, call: ToolCall, approver: Approver, /, session_id: SessionId) -> ManagedSession:
    """Put away an Assignment that is not working."""
    return commands.archive(tx, _permitted(tx, call, approver, session_id), session_id)


@tool(family="sessions")
def session_restore(tx: Transaction, call: ToolCall, approver: Approver, /, session_id: SessionId) -> ManagedSession:
    """Bring back an archived Assignment, without starting it."""
    return commands.restore(tx, _permitted(tx, call, approver, session_id), session_id)


@tool(family="sessions")
def session_delete(tx: Transaction, call: ToolCall, approver: Approver, /, session_id: SessionId) -> str:
    """Erase the log of an Assignment that is not working, for good."""
    commands.require_at_rest(tx, Slug(call.session.owner), session_id)
    commands.delete(tx, _permitted(tx, call, approver, session_id), session_id)
    return "Deleted."


def _permitted(
    db: Reader, call: ToolCall, approver: Approver, session_id: SessionId | None = None, text: str = ""
) -> Slug:
    """The calling Bot, once the tool's policy is satisfied."""
    slug = Slug(call.session.owner)
    subject = (
        f"{commands.get(db, slug, session_id).title} ({session_id})" if session_id else Sentence("All of its Sessions")
    )
    if policies.of(db, call.tool) == "required":
        verb = _VERBS[call.tool]
        action = Sentence("{verb} a Session", verb=verb) if session_id else Sentence("{verb} Sessions", verb=verb)
        detail = f"{subject}\n{text}".strip() if text else subject
        approver.require(
            call,
            Approval(action, detail, "text", scope=call.tool, scope_label=Sentence("it to {verb} Sessions", verb=verb)),
        )
    return slug
