from typing import Annotated, get_args

from msgspec import Meta

from botharness.agent.session_admin import commands, policies
from botharness.agent.session_admin.commands import ManagedSession
from botharness.agent.session_admin.policies import Policy, SessionTool
from botharness.bots.identity.store import Slug
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.core.method import method
from botharness.core.records import Empty, Record
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId

Title = Annotated[str, Meta(max_length=200)]


class OneManagedSession(Record, frozen=True):
    session: ManagedSession


class ToolPolicy(Record, frozen=True):
    tool: SessionTool
    policy: Policy


class ToolPolicies(Record, frozen=True):
    policies: list[ToolPolicy]


@method
def session_rename(tx: Transaction, /, slug: Slug, session_id: SessionId, title: Title) -> OneManagedSession:
    """Gives a Session a title. An empty one brings back the default."""
    return OneManagedSession(commands.rename(tx, slug, session_id, title))


@method
def session_fork(
    tx: Transaction, routes: AssignmentRoutes, /, slug: Slug, session_id: SessionId, text: str
) -> OneManagedSession:
    """Starts an Assignment with a copy of a Session's history, the same Grant, and `text` as its brief."""
    return OneManagedSession(commands.fork(tx, routes, slug, session_id, text))


@method
def session_archive(tx: Transaction, /, slug: Slug, session_id: SessionId) -> OneManagedSession:
    """Puts away an Assignment that is not working. It takes no request until it is restored."""
    return OneManagedSession(commands.archive(tx, slug, session_id))


@method
def session_restore(tx: Transaction, /, slug: Slug, session_id: SessionId) -> OneManagedSession:
    """Brings back an archived Assignment, without starting it."""
    return OneManagedSession(commands.restore(tx, slug, session_id))


@method
def session_delete(tx: Transaction, /, slug: Slug, session_id: SessionId) -> Empty:
    """Erases the log of an Assignment that is not working. Its files, its reports in the Inbox and its usage stay."""
    commands.delete(tx, slug, session_id)
    return Empty()


@method
def session_tool_policies(db: Reader, /) -> ToolPolicies:
    """For each Session tool, whether a Bot needs approval to use it."""
    return ToolPolicies([ToolPolicy(tool, policies.of(db, tool)) for tool in get_args(SessionTool)])


@method
def session_tool_policy_set(tx: Transaction, /, tool: SessionTool, policy: Policy) -> Empty:
    """Sets that for one tool, for all Bots."""
    policies.choose(tx, tool, policy)
    return Empty()
