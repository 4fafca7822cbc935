"""What the Host keeps about workers. Who they are is not among it: Temporal knows that."""

from collections import Counter

from botharness.bots.access import grants
from botharness.core.events import Broadcast
from botharness.core.migrations import Migration
from botharness.core.secrets import Secrets
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId
from botharness.tools.workers.server import Login, Server

MIGRATIONS = [
    Migration(
        1,
        """
        -- The activities of commands that may be running. Found at start, one outlived its Host and is cancelled.
        CREATE TABLE worker_commands (id TEXT PRIMARY KEY) STRICT, WITHOUT ROWID;
        """,
    )
]

SERVER = Setting[Server | None]("workers.server", Server | None, None)


class WorkersChanged(Broadcast, frozen=True):
    """`workerSettings` or `workers` has a new answer."""

    topic = "workers/changed"


def secret_names(server: Server) -> tuple[str, str]:
    """Of the API key and the client key. They name the address, so that neither is ever sent to another."""
    return f"temporal/{server.address}/api-key", f"temporal/{server.address}/client-key"


def login_for(secrets: Secrets, server: Server) -> Login:
    return Login(server, *(secrets.get(name) or "" for name in secret_names(server)))


def set_server(tx: Transaction, server: Server | None) -> Server | None:
    """Returns the one that it replaces."""
    previous = SERVER.get(tx)
    SERVER.set(tx, server)
    if server is None:
        tx.execute("DELETE FROM worker_commands")
    tx.emit(WorkersChanged())
    return previous


def open_commands(db: Reader) -> list[str]:
    return db.column("SELECT id FROM worker_commands")


def open_command(tx: Transaction, activity_id: str) -> None:
    tx.execute("INSERT INTO worker_commands VALUES (?)", (activity_id,))


def close_command(tx: Transaction, activity_id: str) -> None:
    tx.execute("DELETE FROM worker_commands WHERE id = ?", (activity_id,))


def working(db: Reader) -> Counter[str | None]:
    """How many Assignments are at work on each worker."""
    sessions = db.column("SELECT session_id FROM assignments WHERE activity IN ('working', 'stopping')")
    return Counter(bound.folder.site for each in sessions if (bound := grants.bound_to(db, each)))


def placement(db: Reader, session_id: SessionId) -> str | None:
    """Its own worker; or else that of a Session whose files it builds on, by `after` or as a fork."""
    sql = """
        SELECT worker FROM session_grants
        WHERE worker IS NOT NULL AND grant_id = (SELECT grant_id FROM session_grants WHERE session_id = ?1)
          AND session_id IN (
            SELECT ?1 UNION SELECT after_id FROM assignment_dependencies WHERE session_id = ?1
            UNION SELECT source_id FROM fork_sources WHERE fork_id = ?1)
        ORDER BY session_id != ?1 LIMIT 1"""
    worker: str | None = db.value(sql, (session_id,))
    return worker
