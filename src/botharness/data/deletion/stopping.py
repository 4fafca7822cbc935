"""What closing a Bot means for the work that waits on it."""

from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.store import StoredAssignment
from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Decision, Outcome
from botharness.agent.goals import commands as goal_commands
from botharness.agent.goals import store as goals
from botharness.agent.schedules import commands as schedule_commands
from botharness.agent.schedules import store as schedules
from botharness.agent.schedules.commands import Changes
from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions


def stop_work(tx: Transaction, slug: Slug) -> None:
    """Its Assignments, and the cards that it waits on."""
    for decision in open_cards(tx, slug):
        decisions.close(tx, decision, Outcome("cancelled"))
    # The last first, or stopping one would be reported as a failure of those that come after it.
    for assignment in reversed(open_assignments(tx, slug)):
        assignment_commands.stop(tx, assignments.get(tx, slug, assignment.session_id))


def open_cards(db: Reader, slug: Slug) -> list[Decision]:
    return [decision for decision in decisions.in_state(db, "pending") if decision.session.owner == slug]


def open_assignments(db: Reader, slug: Slug) -> list[StoredAssignment]:
    sql = """
        SELECT session_id FROM assignments WHERE bot_slug = ?
        AND (activity IN ('waiting', 'working') OR open_ask IS NOT NULL) ORDER BY rowid"""
    return [assignments.get(db, slug, session_id) for session_id in db.column(sql, (slug,))]


def close(tx: Transaction, event: BotClosed) -> None:
    slug = event.slug
    for schedule in schedules.of_bot(tx, slug):
        if schedule.next_at or schedules.open_run(tx, schedule):
            schedule_commands.update(tx, "human", slug, schedule.id, Changes(enabled=False))
    for goal in goals.unfinished(tx, slug):
        if goal.state == "active":
            goal_commands.set_state(tx, goal, "paused")
    stop_work(tx, slug)
    drop_what_is_owed(tx, slug)


def drop_what_is_owed(tx: Transaction, slug: Slug) -> None:
    admissions.write_off(tx, slug, "The Bot was archived, or restored from a backup.")
    # A failed Turn is tried again when a model or a key is saved.
    sessions.clear_failure(tx, bots.get(tx, slug).orchestrator_id)
