"""An Assignment's own tools."""

from typing import NoReturn

from botharness.agent.assignments import notifications, store
from botharness.agent.assignments.store import ReportState
from botharness.bots.plans.delegation import AssignmentRoutes
from botharness.core.errors import Refusal
from botharness.core.secrets import Secrets
from botharness.core.text import require_body
from botharness.core.tool import tool
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.history import History
from botharness.engine.sessions.log import Input
from botharness.engine.sessions.role_names import SUBAGENT
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Pending


@tool(rare=("expects_reply",))
def report_to_orchestrator(
    tx: Transaction, call: ToolCall, secrets: Secrets, /, state: ReportState, summary: str, expects_reply: bool = False
) -> str:
    """Say that you are blocked or have failed, or give progress during long work.

    Any state but `progress` ends your Turn; an answer resumes it.
    """
    if state != "progress":
        _require_last_word(tx, call)
        call.end_turn()
    notifications.report(tx, store.of(tx, call.session), state, secrets.redact(summary), expects_reply)
    return "Reported."


@tool(family="subagents")
def run_subagent(call: ToolCall, routes: AssignmentRoutes, /, task: str) -> NoReturn:
    """Hand a bounded task, such as a wide search, to an agent with your folder and tools and an empty context.
    It sees only `task`. You wait, and its answer is the result.
    """
    require_body(task, "The task")

    def arrange(tx: Transaction) -> str:
        child = sessions.create(tx, owner=call.session.owner, role=SUBAGENT, parent_id=call.session.id)
        routes.assign(tx, child)
        inputs.deliver(tx, child.id, Input(task), "next-turn")
        return child.id

    raise Pending(arrange, for_person=False)


def _require_last_word(tx: Transaction, call: ToolCall) -> None:
    """A model writes a step's calls all at once, so its summary takes for granted that the others went well."""
    step = History.load(tx, call.session).steps[-1]
    if any(result.error for result in step.results):
        raise Refusal("not-reported", "An earlier call of this step failed. Deal with that, and then report.")
    if len(step.results) + 1 < len(step.reply.calls):
        raise Refusal("not-reported", "A final report must be your last call. Read the other results, and then report.")
