"""Commits a deletion or a purge, then takes it off the disk. A crash in between is made up for at the next start."""

import asyncio
import logging
from collections.abc import Callable, Iterable
from pathlib import Path

import apsw

from botharness.agent.decisions.actions import ActionsChanged
from botharness.core.clock import Clock, timestamp
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Event, Events
from botharness.core.files import remove
from botharness.core.owner import Owners
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.core.transaction import Transaction
from botharness.data.deletion import tables

logger = logging.getLogger(__name__)

#: How long a reader, such as a backup, may keep the write-ahead log from being emptied.
_READERS_MILLISECONDS = 60_000


class Erased(Event, frozen=True):
    """Whoever keeps a copy of the Profile's content in a file of their own must drop it."""


def old_databases(profile: Profile) -> list[Path]:
    """What upgrades and repairs have set aside."""
    name = profile.database.name
    return sorted((*profile.home.glob(f"{name}.generation-*"), *profile.home.glob(f"{name}-wal.orphaned")))


class Eraser(Lifecycle):
    def __init__(self, db: Database, events: Events, profile: Profile, clock: Clock, owners: Owners) -> None:
        self._owners = owners
        self._db = db
        self._events = events
        self._profile = profile
        self._clock = clock

    async def start(self) -> None:
        if self._db.read(lambda db: db.value("SELECT 1 FROM erasures LIMIT 1")):
            try:
                await self._wipe()
            except Refusal as refusal:
                logger.error(refusal.message)

    async def run(self, change: Callable[[Transaction], Iterable[Path]]) -> None:
        """`change` runs on a thread, with foreign keys off, and returns the files and folders that go with it."""
        for event in await self._db.alone(lambda connection: self._commit(connection, change)):
            self._events.publish(event)
        await self._wipe()

    def _commit(self, connection: apsw.Connection, change: Callable[[Transaction], Iterable[Path]]) -> list[Event]:
        tx = self._transaction(connection)
        connection.pragma("foreign_keys", False)
        try:
            with connection:
                for path in ("", *(str(path.relative_to(self._profile.home)) for path in change(tx))):
                    tx.execute("INSERT OR IGNORE INTO erasures VALUES (?)", (path,))
                for owner in self._owners:
                    owner.rows_deleted(tx)
                orphan = tx.row("SELECT * FROM pragma_foreign_key_check LIMIT 1")
                assert not orphan, f"A row of {orphan[0]} would have lost its row in {orphan[2]}"
        finally:
            connection.pragma("foreign_keys", True)
        return [*tx.events, Erased(), ActionsChanged()]

    async def _wipe(self) -> None:
        try:
            paths = self._db.read(lambda db: db.column("SELECT path FROM erasures"))
            await asyncio.to_thread(self._remove, paths)
            await self._db.alone(self._rewrite_database)
            await self._db.write(_strike_off, paths)
        except (OSError, Refusal) as error:
            cause = error.sentence if isinstance(error, Refusal) else f"{error}."
            raise Refusal(
                "not-wiped",
                "It is gone from the app, but not yet from the disk. The Host tries again when it starts. {cause}",
                cause=cause,
            ) from error

    def _remove(self, paths: list[str]) -> None:
        for path in (*(self._profile.home / path for path in paths if path), *old_databases(self._profile)):
            remove(path)

    def _rewrite_database(self, connection: apsw.Connection) -> None:
        with connection:
            tables.compact_indexes(self._transaction(connection))
        connection.execute("VACUUM")
        connection.set_busy_timeout(_READERS_MILLISECONDS)
        try:
            connection.wal_checkpoint(mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)
        finally:
            connection.set_busy_timeout(0)

    def _transaction(self, connection: apsw.Connection) -> Transaction:
        return Transaction(connection, timestamp(self._clock.now()), self._db.reactions)


def _strike_off(tx: Transaction, paths: list[str]) -> None:
    for path in paths:
        tx.execute("DELETE FROM erasures WHERE path = ?", (path,))


def forget_paths(tx: Transaction, _moved: object) -> None:
    """A backup does not get to name files for removal."""
    tx.execute("DELETE FROM erasures WHERE path != ''")
