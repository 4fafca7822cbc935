"""No webhook's secret survives a backup."""

from datetime import datetime

from botharness.core.owner import BY_SLUG, Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction


class Webhooks(Permission):
    kind = "webhook"

    def suspend(self, tx: Transaction) -> list[Held]:
        return [Held(slug) for slug in tx.column("DELETE FROM webhooks RETURNING bot_slug")]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if db.rows("SELECT 1 FROM webhooks WHERE bot_slug = ?", (held.slug,)) else "missing"


OWNER = Owner(
    permissions=[Webhooks()],
    export=lambda tx: tx.execute("UPDATE webhooks SET secret_hash = randomblob(32)"),
    large_tables={"webhook_deliveries": BY_SLUG},
)
