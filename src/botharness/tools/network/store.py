"""A Bot's secrets, without their values, and the sites that its commands have contacted."""

from collections.abc import Mapping
from secrets import token_hex

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.events import Broadcast
from botharness.core.migrations import Migration
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction

MIGRATIONS = [
    Migration(
        13,
        """
        -- The values are in secrets.json, so a restored row does nothing until it is given one again.
        CREATE TABLE bot_secrets (
            bot_slug TEXT NOT NULL REFERENCES bots,
            name TEXT NOT NULL,
            sites TEXT NOT NULL,
            stand_in TEXT NOT NULL,
            PRIMARY KEY (bot_slug, name)
        ) STRICT, WITHOUT ROWID;

        CREATE TABLE site_contacts (
            bot_slug TEXT NOT NULL REFERENCES bots,
            site TEXT NOT NULL,
            connections INTEGER NOT NULL,
            last_at TEXT NOT NULL,
            PRIMARY KEY (bot_slug, site)
        ) STRICT, WITHOUT ROWID;
        """,
    )
]


class Secret(Record, frozen=True):
    name: str
    #: Each is `host` or `host:port`.
    sites: list[str]
    stand_in: str


class NetworkChanged(Broadcast, frozen=True):
    """`sites` or `secrets` has a new answer for this Bot."""

    topic = "network/changed"
    slug: Slug


def secrets_of(db: Reader, slug: Slug) -> list[Secret]:
    rows = db.rows("SELECT name, sites, stand_in FROM bot_secrets WHERE bot_slug = ? ORDER BY name", (slug,))
    return [Secret(name, msgspec.json.decode(sites), stand_in) for name, sites, stand_in in rows]


def with_secrets(db: Reader) -> list[Slug]:
    return db.column("SELECT DISTINCT bot_slug FROM bot_secrets")


def save_secret(tx: Transaction, slug: Slug, name: str, sites: list[str]) -> None:
    """The stand-in outlasts a new value, since a command may have written it into a file."""
    sql = "INSERT INTO bot_secrets VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET sites = excluded.sites"
    tx.execute(sql, (slug, name, to_json(sites), f"standin{token_hex(16)}"))
    tx.emit(NetworkChanged(slug))


def delete_secret(tx: Transaction, slug: Slug, name: str) -> bool:
    tx.emit(NetworkChanged(slug))
    return bool(tx.execute("DELETE FROM bot_secrets WHERE bot_slug = ? AND name = ?", (slug, name)))


def contacts_of(db: Reader, slug: Slug) -> dict[str, tuple[int, Timestamp]]:
    sql = "SELECT site, connections, last_at FROM site_contacts WHERE bot_slug = ? ORDER BY last_at DESC LIMIT 200"
    return {site: (count, at) for site, count, at in db.rows(sql, (slug,))}


def add_contacts(tx: Transaction, slug: Slug, counts: Mapping[str, int]) -> None:
    sql = """
        INSERT INTO site_contacts SELECT slug, ?, ?, ? FROM bots WHERE slug = ?
        ON CONFLICT DO UPDATE SET connections = connections + excluded.connections, last_at = excluded.last_at"""
    for site, count in counts.items():
        tx.execute(sql, (site, count, tx.now, slug))
    tx.emit(NetworkChanged(slug))
