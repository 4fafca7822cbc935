"""Every change in a goal's life."""

from collections.abc import Sequence

from msgspec.structs import replace

from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.goals import notifications, store
from botharness.agent.goals.store import Goal, GoalId, GoalState
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId
from botharness.core.errors import Refusal
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, require_body
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.store import SessionId, Woken

MOST_UNFINISHED = 50


def create(tx: Transaction, slug: Slug, channel_id: ChannelId, title: str, objective: str) -> Goal:
    require_body(title, Sentence("The title"))
    if len(store.unfinished(tx, slug)) >= MOST_UNFINISHED:
        raise Refusal(
            "limit-reached", "A Bot can have {limit} open goals. Finish or cancel one first.", limit=MOST_UNFINISHED
        )
    goal_id = GoalId(new_id())
    return store.save(tx, Goal(goal_id, slug, one_line(title), objective.strip(), "", "active", channel_id, tx.now, ""))


def unfinished(tx: Transaction, slug: Slug, goal_id: GoalId) -> Goal:
    goal = store.get(tx, slug, goal_id)
    if goal.state in ("done", "cancelled"):
        raise Refusal("goal-closed", "That goal is {state}. Create a new one.", state=goal.state)
    return goal


def adopt(tx: Transaction, goal: Goal, session_ids: Sequence[SessionId]) -> None:
    for session_id in session_ids:
        assignment = assignments.get(tx, goal.slug, session_id)
        if (owner := store.owner_of(tx, session_id)) and owner.id != goal.id and owner.state in ("active", "paused"):
            raise Refusal(
                "assignment-owned", "{session_id} already belongs to the goal {id}.", session_id=session_id, id=owner.id
            )
        store.own(tx, goal, assignment)


def set_state(tx: Transaction, goal: Goal, state: GoalState) -> Goal:
    """A pause keeps the check time and holds the goal's Assignments. Cancelling stops them; `done` lets them end."""
    was = goal.state
    goal = store.save(tx, replace(goal, state=state, check_at=goal.check_at if state in ("active", "paused") else None))
    if state != "active":
        notifications.withdraw(tx, goal, f"The goal is {state}.")
    if state == "cancelled":
        # The last first, or stopping one would be reported as a failure of those that come after it.
        for each in reversed(store.owned(tx, goal)):
            assignment = assignments.get(tx, goal.slug, each.session_id)
            if assignment.activity in ("waiting", "working") or assignment.open_ask:
                assignment_commands.stop(tx, assignment)
    if was == "paused":
        _release(tx, goal)
    return goal


def _release(tx: Transaction, goal: Goal) -> None:
    held = {each.session_id for each in store.owned(tx, goal)}
    for session_id in {*sessions.unfinished(tx), *inputs.sessions_to_wake(tx)}:
        if sessions.get(tx, session_id).root_id in held:
            tx.emit(Woken(session_id))
