"""What the Human has decided about the web."""

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.events import Broadcast
from botharness.core.migrations import Migration
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.tools.web.search import KEYLESS, SearchService

MIGRATIONS = [
    Migration(
        1,
        """
        -- The Bots that may fetch from any site without asking.
        CREATE TABLE free_web_access (bot_slug TEXT PRIMARY KEY REFERENCES bots) STRICT, WITHOUT ROWID;
        """,
    )
]

#: None once the Human has turned search off.
SEARCH = Setting[SearchService | None]("web.search", SearchService | None, KEYLESS)
PRIVATE_HOSTS = Setting[tuple[str, ...]]("web.private-hosts", tuple[str, ...], ())


class WebSettingsChanged(Broadcast, frozen=True):
    """`webSettings` or `webAccess` has a new answer."""

    topic = "web/changed"


def is_free(db: Reader, slug: Slug) -> bool:
    return bool(db.row("SELECT 1 FROM free_web_access WHERE bot_slug = ?", (slug,)))


def set_free(tx: Transaction, slug: Slug, free: bool) -> None:
    sql = (
        "INSERT OR IGNORE INTO free_web_access VALUES (?)" if free else "DELETE FROM free_web_access WHERE bot_slug = ?"
    )
    tx.execute(sql, (bots.get(tx, slug).slug,))
    tx.emit(WebSettingsChanged())


def set_search(tx: Transaction, service: SearchService | None) -> SearchService | None:
    """Returns the one that it replaces."""
    previous = SEARCH.get(tx)
    SEARCH.set(tx, service)
    tx.emit(WebSettingsChanged())
    return previous


def set_private_hosts(tx: Transaction, allowances: tuple[str, ...]) -> None:
    PRIVATE_HOSTS.set(tx, allowances)
    tx.emit(WebSettingsChanged())
