"""A restore pauses goals."""

from datetime import datetime

from botharness.agent.goals import commands, store
from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction


class ActiveGoals(Permission):
    kind = "goal"

    def suspend(self, tx: Transaction) -> list[Held]:
        """Closing their Bot pauses them."""
        return [
            Held(*row) for row in tx.rows("SELECT bot_slug, record ->> 'title', id FROM goals WHERE state = 'active'")
        ]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        is_resolved = db.rows("SELECT 1 FROM goals WHERE id = ? AND state != 'paused'", (held.detail,))
        return "resolved" if is_resolved else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        commands.set_state(tx, store.get(tx, Slug(held.slug), store.GoalId(held.detail)), "active")


def pause(tx: Transaction, event: BotClosed) -> None:
    for goal in store.unfinished(tx, event.slug):
        if goal.state == "active":
            commands.set_state(tx, goal, "paused")


OWNER = Owner(permissions=[ActiveGoals()])
