"""A backup holds no server's definition, so a restore removes the servers."""

from datetime import datetime

from botharness.bots.identity.store import Slug
from botharness.core.owner import Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.transaction import Reader, Transaction
from botharness.tools.mcp import store


class EnabledServers(Permission):
    kind = "mcp-server"

    def suspend(self, tx: Transaction) -> list[Held]:
        had = [Held(*row) for row in tx.rows("SELECT bot_slug, server FROM mcp_enabled")]
        tx.execute("DELETE FROM mcp_servers")
        return had

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        return "resolved" if held.slug in store.bots_with(db, store.get(db, held.subject).name) else "suspended"

    def give_back(self, tx: Transaction, held: Held) -> None:
        store.set_enabled(tx, Slug(held.slug), held.subject, True)


def _export(tx: Transaction) -> None:
    """A server's command line may hold a key anywhere, and its summary hides only those that it can tell."""
    tx.execute("UPDATE mcp_servers SET summary = '', problem = NULL, tools = NULL")


OWNER = Owner(permissions=[EnabledServers()], export=_export)
