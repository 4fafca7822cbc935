"""Workspace Grants: a Human's lasting permission for one Bot to use one folder."""

import os
from itertools import permutations
from pathlib import Path
from typing import NamedTuple, NewType

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.core.clock import Timestamp
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.events import Broadcast, Event
from botharness.core.ids import new_id
from botharness.core.records import Record
from botharness.core.transaction import Reader, Transaction
from botharness.engine.files.addresses import Address
from botharness.engine.sessions.store import SessionId

GrantId = NewType("GrantId", str)


class Grant(Record, frozen=True):
    id: GrantId
    #: On a worker it is `name:/path`, and on a pool `@name:/path`.
    path: str
    name: str
    created_at: Timestamp
    #: Whether the Bot may change it. If not, it is read-only for every Session.
    orchestrator_write: bool
    #: Grows with each change of permission.
    revision: int

    @property
    def writable(self) -> bool:
        return self.orchestrator_write

    def is_missing(self) -> bool:
        """Blocks. A folder on a worker is taken to be there."""
        return not Address.parse(self.path).site and not os.path.isdir(self.path)  # noqa: PTH112 (never raises)

    def contains(self, folder: str) -> bool:
        return Address.parse(self.path).contains(Address.parse(folder))


class Binding(NamedTuple):
    grant_id: GrantId
    granted: Address
    #: For a Grant on a pool: the worker that the Session first got.
    worker: str | None

    @property
    def folder(self) -> Address:
        return Address(self.worker or self.granted.site, self.granted.path)


class GrantsChanged(Broadcast, frozen=True):
    """`grants` or `assignmentAccessGet` has a new answer for this Bot."""

    topic = "grants/changed"
    slug: Slug


class GrantsEdited(Event, frozen=True):
    """The Human made, changed or revoked a Grant. A restore, which gives them back one by one, does not count."""

    slug: Slug


class FolderGranted(Event, frozen=True):
    """The Human granted a folder, perhaps not for the first time, or made one writable."""

    slug: Slug
    grant: Grant


def create(tx: Transaction, slug: Slug, folder: Address, *, writable: bool) -> Grant:
    """Granting a folder that is already granted gives the same Grant, with the permission that was chosen now."""
    bots.get(tx, slug)
    sql = "INSERT OR IGNORE INTO grants (id, bot_slug, path, orchestrator_write, created_at) VALUES (?, ?, ?, ?, ?)"
    tx.execute(sql, (new_id(), slug, str(folder), writable, tx.now))
    grant_id = next(grant.id for grant in active(tx, slug) if grant.path == str(folder))
    grant = _set_permission(tx, slug, grant_id, writable)
    tx.emit(FolderGranted(slug, grant))
    return grant


def revoke(tx: Transaction, slug: Slug, grant_id: GrantId) -> None:
    sql = "UPDATE grants SET revoked_at = coalesce(revoked_at, ?) WHERE id = ? AND bot_slug = ?"
    if not tx.execute(sql, (tx.now, grant_id, slug)):
        raise NotFound("The Bot {slug!r} has no Grant {grant_id!r}.", slug=slug, grant_id=grant_id)
    tx.emit(GrantsChanged(slug))
    tx.emit(GrantsEdited(slug))


def set_writable(tx: Transaction, slug: Slug, grant_id: GrantId, writable: bool) -> Grant:
    grant = _set_permission(tx, slug, grant_id, writable)
    if writable:
        tx.emit(FolderGranted(slug, grant))
    return grant


def _set_permission(tx: Transaction, slug: Slug, grant_id: GrantId, writable: bool) -> Grant:
    sql = (
        "UPDATE grants SET orchestrator_write = ?1, revision = revision + 1 WHERE id = ?2 AND orchestrator_write != ?1"
    )
    tx.execute(sql, (writable, require_active(tx, slug, grant_id).id))
    _require_enforceable(active(tx, slug))
    tx.emit(GrantsChanged(slug))
    tx.emit(GrantsEdited(slug))
    return require_active(tx, slug, grant_id)


def _require_enforceable(held: list[Grant]) -> None:
    """Not every sandbox can keep part of a writable folder read-only, and "read-only" must never be an empty word."""
    for outer, inner in permutations(held, 2):
        if outer.writable and not inner.writable and outer.contains(inner.path):
            raise InvalidInput(
                "{path} cannot be read-only inside the writable folder {other_path}. Give both the same permission, "
                "or revoke one of them.",
                path=inner.path,
                other_path=outer.path,
            )


def active(db: Reader, slug: Slug) -> list[Grant]:
    sql = """
        SELECT id, path, created_at, orchestrator_write, revision FROM grants
        WHERE bot_slug = ? AND revoked_at IS NULL ORDER BY rowid"""
    return [
        Grant(grant_id, path, Path(path).name or path, at, bool(write), revision)
        for grant_id, path, at, write, revision in db.rows(sql, (slug,))
    ]


def writable_paths(db: Reader) -> list[str]:
    """Of every Bot."""
    return db.column("SELECT DISTINCT path FROM grants WHERE orchestrator_write AND revoked_at IS NULL")


def require_active(db: Reader, slug: Slug, grant_id: GrantId) -> Grant:
    for grant in active(db, slug):
        if grant.id == grant_id:
            return grant
    raise Refusal(
        "invalid-grant",
        "The Grant {grant_id!r} is revoked or unknown. Only the Human can grant a folder.",
        grant_id=grant_id,
    )


def bind(tx: Transaction, session_id: SessionId, slug: Slug, grant_id: GrantId) -> None:
    tx.execute("INSERT INTO session_grants VALUES (?, ?, NULL)", (session_id, require_active(tx, slug, grant_id).id))


def place(tx: Transaction, session_id: SessionId, worker: str) -> None:
    tx.execute("UPDATE session_grants SET worker = coalesce(worker, ?) WHERE session_id = ?", (worker, session_id))


def workers_used(db: Reader, grant_id: GrantId) -> list[str]:
    """Those of a pool on which Sessions have worked under this Grant."""
    sql = "SELECT DISTINCT worker FROM session_grants WHERE grant_id = ? AND worker IS NOT NULL ORDER BY 1"
    return db.column(sql, (grant_id,))


def bound_to(db: Reader, session_id: SessionId) -> Binding | None:
    """The Session's Grant, revoked or not."""
    sql = "SELECT id, path, worker FROM session_grants JOIN grants ON id = grant_id WHERE session_id = ?"
    row = db.row(sql, (session_id,))
    return Binding(row[0], Address.parse(row[1]), row[2]) if row else None


def has_lost_its_grant(db: Reader, session_id: SessionId) -> bool:
    sql = "SELECT 1 FROM session_grants JOIN grants ON id = grant_id WHERE session_id = ? AND revoked_at IS NOT NULL"
    return db.value(sql, (session_id,)) is not None


def local_folders(db: Reader) -> list[Path]:
    """Every Bot's, on the Host."""
    return [*map(Path, db.column("SELECT DISTINCT path FROM grants WHERE revoked_at IS NULL AND path LIKE '/%'"))]
