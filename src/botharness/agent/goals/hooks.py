"""What goals and checklists mean for the timer, for a Turn and for a compaction."""

from msgspec.structs import replace

from botharness.agent.goals import checklists, notifications, store
from botharness.bots.identity.store import Slug
from botharness.core import time_zone
from botharness.core.clock import Timestamp
from botharness.core.timer import Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.hooks import Hold, PinnedContext
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class DueChecks(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        return store.earliest_check(db)

    def ring(self, tx: Transaction) -> None:
        for goal in store.due(tx, tx.now):
            assert goal.check_at
            why = f"The check that you set for {time_zone.spell(goal.check_at, time_zone.of_human(tx))} is due."
            notifications.wake(tx, store.save(tx, replace(goal, check_at=None)), why)


class PausedGoal(Hold):
    def holds(self, db: Reader, session: Session) -> bool:
        goal = None if session.role == ORCHESTRATOR else store.owner_of(db, session.root_id)
        return goal is not None and goal.state == "paused"


class OpenGoals(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        if session.role != ORCHESTRATOR or not (goals := store.unfinished(db, Slug(session.owner))):
            return None
        text = "\n".join(notifications.describe(db, goal, characters // len(goals)) for goal in goals)
        if len(text) > 2 * characters:
            text = "\n".join(notifications.headline(db, goal) for goal in goals)[: 2 * characters]
        return f"Your open goals (goal_list has them in full):\n{text}"


class OwnChecklist(PinnedContext):
    def pinned(self, db: Reader, session: Session, characters: int) -> str | None:
        items = checklists.get(db, session.id)
        if not (left := [item for item in items if item.state != "done"]):
            return None
        text = checklists.spell(items)
        if len(text) > characters:
            text = checklists.spell(left)[:characters]
        return f"Your checklist (todo_read has it in full):\n{text}"
