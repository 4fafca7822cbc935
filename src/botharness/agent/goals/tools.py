"""The Orchestrator's tools for seeing something through over days."""

from msgspec.structs import replace

from botharness.agent.goals import commands, notifications, store
from botharness.agent.goals.store import Goal, GoalId, GoalState, Prose, Title
from botharness.bots.identity.store import Slug
from botharness.chat.causes import store as causes
from botharness.chat.messaging import origins
from botharness.core import time_zone
from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import Record
from botharness.core.time_zone import Minutes
from botharness.core.tool import tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.toolbox import ToolCall

_FINISHED_LISTED = 5


class GoalSaved(Record, frozen=True):
    goal_id: GoalId
    state: GoalState
    next_check: str | None


@tool(family="goals")
def goal_create(
    tx: Transaction,
    call: ToolCall,
    /,
    title: Title,
    objective: Prose,
    check_at: str | None = None,
    check_in_minutes: Minutes | None = None,
    assignments: list[SessionId] | None = None,
) -> GoalSaved:
    """Take on something that you must follow up over hours or days. The Human sees it, and you never forget it.

    `objective` says what done looks like. `check_at` (2030-01-31T09:00, the Human's time) or `check_in_minutes` wakes
    you for it once. `assignments` are the session ids of Assignments that work for it.
    """
    slug = Slug(call.session.owner)
    goal = commands.create(tx, slug, origins.of_call(tx, call), title, objective)
    commands.adopt(tx, goal, assignments or ())
    causes.tie(tx, goal.slug, goal.id)
    return _saved(tx, store.save(tx, replace(goal, check_at=_check_time(tx, check_at, check_in_minutes))))


@tool(family="goals")
def goal_update(
    tx: Transaction,
    call: ToolCall,
    /,
    goal_id: GoalId,
    progress: Prose | None = None,
    objective: Prose | None = None,
    state: GoalState | None = None,
    check_at: str | None = None,
    check_in_minutes: Minutes | None = None,
    assignments: list[SessionId] | None = None,
) -> GoalSaved:
    """Give only what changes. `progress` replaces your note of where it stands; `assignments` are added.

    `check_at="none"` drops the next check. `paused` holds its checks and Assignments; `cancelled` stops them for good.
    """
    goal = commands.unfinished(tx, Slug(call.session.owner), goal_id)
    commands.adopt(tx, goal, assignments or ())
    causes.tie(tx, goal.slug, goal.id)
    goal = replace(
        goal,
        progress=goal.progress if progress is None else progress.strip(),
        objective=objective or goal.objective,
        check_at=None if check_at == "none" else _check_time(tx, check_at, check_in_minutes) or goal.check_at,
    )
    return _saved(tx, commands.set_state(tx, goal, state or goal.state))


@tool(family="goals")
def goal_list(db: Reader, call: ToolCall, /, goal_id: GoalId | None = None) -> str:
    """List your open goals and the latest closed ones. With a `goal_id`, show that one in full."""
    slug = Slug(call.session.owner)
    if goal_id:
        return notifications.describe(db, store.get(db, slug, goal_id))
    goals = store.unfinished(db, slug)
    lines = [notifications.describe(db, goal, call.room // 2 // len(goals)) for goal in goals]
    lines += [notifications.headline(db, goal) for goal in store.finished(db, slug, limit=_FINISHED_LISTED)]
    return "\n\n".join(lines) or "You have no goals."


def _check_time(tx: Transaction, at: str | None, in_minutes: float | None) -> Timestamp | None:
    if not (at := time_zone.at_or_in(tx.moment, at, in_minutes)):
        return None
    zone = time_zone.of_human(tx)
    if (time := timestamp(time_zone.parse(at, zone))) < tx.now:
        raise time_zone.in_the_past(time, tx.now, zone)
    return time


def _saved(db: Reader, goal: Goal) -> GoalSaved:
    return GoalSaved(goal.id, goal.state, goal.check_at and time_zone.spell(goal.check_at, time_zone.of_human(db)))
