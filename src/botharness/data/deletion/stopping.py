"""What closing a Bot means for the work that waits on it."""

from botharness.agent.assignments import commands as assignment_commands
from botharness.agent.assignments import store as assignments
from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.store import Decision, Outcome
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
    for assignment in reversed(assignments.still_open(tx, slug)):
        assignment_commands.stop(tx, assignments.get(tx, slug, assignment.session_id))


def open_cards(db: Reader, slug: Slug) -> list[Decision]:
    return [decision for decision in decisions.in_state(db, "pending") if decision.session.owner == slug]


def close(tx: Transaction, event: BotClosed) -> None:
    stop_work(tx, event.slug)
    drop_what_is_owed(tx, event.slug)


def drop_what_is_owed(tx: Transaction, slug: Slug) -> None:
    admissions.write_off(tx, slug, "The Bot was archived, or restored from a backup.")
    # A failed Turn is tried again when a model or a key is saved.
    sessions.clear_failure(tx, bots.get(tx, slug).orchestrator_id)
