"""The servers, and which Bots have them. Their definitions are in `Secrets`."""

from typing import Any

import msgspec

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.errors import NotFound
from botharness.core.events import Broadcast
from botharness.core.migrations import Migration
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.models.interface import ToolSpec

MIGRATIONS = [
    Migration(
        1,
        """
        CREATE TABLE mcp_servers (
            name TEXT PRIMARY KEY,
            revision TEXT NOT NULL,
            summary TEXT NOT NULL,
            problem TEXT,
            tools TEXT
        ) STRICT;

        CREATE TABLE mcp_enabled (
            bot_slug TEXT NOT NULL REFERENCES bots,
            server TEXT NOT NULL REFERENCES mcp_servers ON DELETE CASCADE,
            PRIMARY KEY (bot_slug, server)
        ) STRICT, WITHOUT ROWID;
        """,
    ),
    Migration(14, "ALTER TABLE mcp_servers ADD COLUMN trusts_read_only INTEGER NOT NULL DEFAULT 0"),
]

_SELECT = "SELECT name, revision, summary, problem, tools, trusts_read_only FROM mcp_servers"


class Listed(ToolSpec, frozen=True):
    #: By the server's own word.
    read_only: bool = False
    #: It is not the server's tool, but our way to its resources.
    reads_resources: bool = False


class Server(msgspec.Struct, frozen=True):
    name: str
    #: New for each definition, so that saved approvals end with the old one. Random, since a digest of a
    #: definition would let its password be guessed.
    revision: str
    summary: str
    #: Why it could not be reached, the last time that it was tried.
    problem: str | None = None
    #: As last listed, so that describing them starts nothing.
    tools: list[Listed] | None = None
    #: Its read-only tools run without approval.
    trusts_read_only: bool = False

    @property
    def secret(self) -> str:
        return f"mcp:{self.revision}"

    @property
    def tokens_secret(self) -> str:
        return f"{self.secret}:tokens"


class ServersChanged(Broadcast, frozen=True):
    """`mcpServers` has a new answer."""

    topic = "mcp/changed"


def every(db: Reader) -> list[Server]:
    return [_from_row(row) for row in db.rows(f"{_SELECT} ORDER BY name")]


def get(db: Reader, name: str) -> Server:
    row = db.row(f"{_SELECT} WHERE name = ?", (name,))
    if row is None:
        raise NotFound("There is no MCP server {name!r}.", name=name)
    return _from_row(row)


def put(tx: Transaction, servers: list[Server]) -> None:
    for server in servers:
        tx.execute(
            "INSERT INTO mcp_servers (name, revision, summary) VALUES (?, ?, ?) ON CONFLICT DO UPDATE"
            " SET revision = excluded.revision, summary = excluded.summary, problem = NULL, tools = NULL,"
            " trusts_read_only = 0",
            (server.name, server.revision, server.summary),
        )
    tx.emit(ServersChanged())


def remove(tx: Transaction, name: str) -> Server:
    server = get(tx, name)
    tx.execute("DELETE FROM mcp_servers WHERE name = ?", (name,))
    tx.emit(ServersChanged())
    return server


def set_trust(tx: Transaction, name: str, read_only: bool) -> None:
    tx.execute("UPDATE mcp_servers SET trusts_read_only = ? WHERE name = ?", (read_only, get(tx, name).name))
    tx.emit(ServersChanged())


def record_contact(tx: Transaction, server: Server, tools: list[Listed] | None, problem: str | None) -> None:
    sql = "UPDATE mcp_servers SET tools = coalesce(?, tools), problem = ? WHERE revision = ?"
    tx.execute(sql, (None if tools is None else to_json(tools), problem, server.revision))
    tx.emit(ServersChanged())


def enabled_for(db: Reader, slug: Slug) -> list[str]:
    return db.column("SELECT server FROM mcp_enabled WHERE bot_slug = ? ORDER BY server", (slug,))


def is_held(db: Reader, slug: Slug, *, revision: str) -> bool:
    sql = "SELECT 1 FROM mcp_enabled JOIN mcp_servers ON name = server WHERE bot_slug = ? AND revision = ?"
    return db.value(sql, (slug, revision)) is not None


def bots_with(db: Reader, name: str) -> list[Slug]:
    return db.column("SELECT bot_slug FROM mcp_enabled WHERE server = ? ORDER BY bot_slug", (name,))


def set_enabled(tx: Transaction, slug: Slug, name: str, enabled: bool) -> None:
    pair = (bots.get(tx, slug).slug, get(tx, name).name)
    if enabled:
        tx.execute("INSERT OR IGNORE INTO mcp_enabled VALUES (?, ?)", pair)
    else:
        tx.execute("DELETE FROM mcp_enabled WHERE bot_slug = ? AND server = ?", pair)
    tx.emit(ServersChanged())


def _from_row(row: Any) -> Server:
    name, revision, summary, problem, tools, trusted = row
    return Server(
        name, revision, summary, problem, tools and msgspec.json.decode(tools, type=list[Listed]), bool(trusted)
    )
