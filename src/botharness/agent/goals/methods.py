from msgspec.structs import replace

from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.store import Activity
from botharness.agent.goals import checklists, commands, notifications, store
from botharness.agent.goals.checklists import ChecklistItem
from botharness.agent.goals.store import Goal, GoalId, Prose, Title
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.causes import store as causes
from botharness.chat.messaging import channels
from botharness.core.errors import Refusal
from botharness.core.method import method
from botharness.core.records import Record
from botharness.core.text import one_line, shorten
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId

_FINISHED_LISTED = 10
_ASSIGNMENTS_LISTED = 20
_PURPOSE = 120


class GoalAssignment(Record, frozen=True):
    goal_id: GoalId
    session_id: SessionId
    purpose: str
    activity: Activity


class Checklist(Record, frozen=True):
    session_id: SessionId
    items: list[ChecklistItem]
    #: Of the Assignment that keeps it. The Bot's own has none.
    purpose: str | None = None


class Goals(Record, frozen=True):
    goals: list[Goal]
    assignments: list[GoalAssignment]
    checklists: list[Checklist]


class OneGoal(Record, frozen=True):
    goal: Goal


@method
def goals(db: Reader, /, slug: Slug) -> Goals:
    """A Bot's open goals and latest closed ones, their Assignments, and the checklists of work under way."""
    own = bots.get(db, slug).orchestrator_id
    listed = store.unfinished(db, slug) + store.finished(db, slug, limit=_FINISHED_LISTED)
    owned = [
        GoalAssignment(goal.id, each.session_id, _gist(each.purpose), each.activity)
        for goal in listed
        for each in store.owned(db, goal)
    ]
    lists = [Checklist(own, checklists.get(db, own))] + [
        Checklist(each.session_id, checklists.get(db, each.session_id), _gist(each.purpose))
        for each in assignments.unfinished(db, slug, limit=_ASSIGNMENTS_LISTED)
    ]
    return Goals(listed, owned, [each for each in lists if each.items])


@method
def goal_create(tx: Transaction, /, slug: Slug, title: Title, objective: Prose = "") -> OneGoal:
    """Gives the Bot a goal, and wakes it."""
    goal = commands.create(tx, slug, channels.ensure_dm(tx, slug), title, objective)
    notifications.wake(tx, goal, "The Human gave you this goal.")
    return OneGoal(goal)


@method
def goal_pause(tx: Transaction, /, slug: Slug, goal_id: GoalId) -> OneGoal:
    """Holds its check, and its Assignments before their next model request."""
    goal = commands.unfinished(tx, slug, goal_id)
    if goal.state != "paused":
        goal = commands.set_state(tx, goal, "paused")
        notifications.tell(tx, goal, "The Human paused this goal. Leave it until it is resumed.")
    return OneGoal(goal)


@method
def goal_resume(tx: Transaction, /, slug: Slug, goal_id: GoalId) -> OneGoal:
    """Lets its Assignments go on, and wakes the Bot for it."""
    goal = commands.unfinished(tx, slug, goal_id)
    causes.untie(tx, goal.id)
    if goal.state == "paused":
        overdue = goal.check_at is not None and goal.check_at <= tx.now
        goal = commands.set_state(tx, replace(goal, check_at=None) if overdue else goal, "active")
        notifications.wake(tx, goal, "The Human resumed this goal.")
    return OneGoal(goal)


@method
def goal_check_now(tx: Transaction, /, slug: Slug, goal_id: GoalId) -> OneGoal:
    """Wakes the Bot for it, and leaves its next check alone."""
    goal = commands.unfinished(tx, slug, goal_id)
    causes.untie(tx, goal.id)
    if goal.state == "paused":
        raise Refusal("goal-paused", "That goal is paused. Resume it first.")
    notifications.wake(tx, goal, "The Human wants to hear how this goal stands.")
    return OneGoal(goal)


@method
def goal_cancel(tx: Transaction, /, slug: Slug, goal_id: GoalId) -> OneGoal:
    """Closes it for good, drops its check and stops its unfinished Assignments."""
    goal = commands.unfinished(tx, slug, goal_id)
    notifications.tell(tx, goal, "The Human cancelled this goal. Do no more for it.")
    return OneGoal(commands.set_state(tx, goal, "cancelled"))


def _gist(purpose: str) -> str:
    return shorten(one_line(purpose), _PURPOSE)
