"""The Profile's one database and its one writer.

Commands are plain functions of a `Transaction`. They run on the event loop, one after another, each in a
savepoint of a shared batch. Only COMMIT, which waits for the disk, runs on another thread; commands that
arrive meanwhile form the next batch. No caller hears back and no event goes out before its batch is durable.
"""

import asyncio
import logging
import os
from collections import deque
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeVar

import apsw
from msgspec import Struct

from botharness.core.clock import Clock, timestamp
from botharness.core.errors import StorageUnavailable
from botharness.core.events import Event, Events
from botharness.core.migrations import Migration, Unusable, migrate, open_existing, open_read_only
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.spare_connections import SpareConnections
from botharness.core.transaction import Reactions, Reader, Transaction

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

_DAMAGE = (apsw.CorruptError, apsw.NotADBError)
#: Faults of the disk rather than of a command. Code that shields itself from a failing command lets these pass.
STORAGE_FAULTS = (*_DAMAGE, apsw.FullError, apsw.IOError, apsw.BusyError, apsw.ReadOnlyError, apsw.CantOpenError)

RETRY_SECONDS = 2
#: Bounds how long one batch holds the event loop.
_BATCH_SIZE = 64
_LULL_SECONDS, _LONGEST_WAIT_FOR_A_LULL = 0.01, 0.05
#: Start-up waits this long for the integrity check, if that may be enough. Otherwise it finishes in the background.
_CHECK_SECONDS, _CHECKED_AT_ONCE_BYTES = 0.05, 2 * 1024 * 1024
_GONE = "{} was moved or deleted while the Host ran. If the database itself is in place, a restart is enough"


class Recovery(Record, frozen=True):
    """Why the Host is in recovery mode."""

    reason: str
    advice: str


class RecoveryStarted(Event, frozen=True):
    pass


class _Command(Struct):
    run: Callable[[Transaction], Any]
    outcome: asyncio.Future[Any]
    value: Any = None
    error: Exception | None = None


class Database:
    def __init__(self, path: Path, events: Events, clock: Clock, reactions: Reactions | None = None) -> None:
        self.path = path
        self.recovery: Recovery | None = None
        #: How often `alone` has run. What was read before it last did may have been changed in place.
        self.rewrites = 0
        self.reactions = reactions or {}
        self._events = events
        self._clock = clock
        self._waiting: deque[_Command] = deque()
        self._draining: asyncio.Task[None] | None = None
        self._drained_at = 0.0
        self._checking: asyncio.Task[None] | None = None
        self._committer = ThreadPoolExecutor(1, "commit")
        self._connections: list[apsw.Connection] = []
        self._spares = SpareConnections(path)
        self._writing = asyncio.Lock()

    async def open(self, migrations: Iterable[Migration]) -> None:
        """Damage does not raise: it sets `recovery`, and from then on every read and write is refused."""
        try:
            await asyncio.to_thread(migrate, self.path, migrations)
            self._checker = self._keep(open_read_only(self.path))
            self._reader = self._keep(open_read_only(self.path))
            self._writer = self._keep(open_existing(self.path, apsw.SQLITE_OPEN_READWRITE))
            self._writer.execute("PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON; PRAGMA user_version").fetchall()
            self._writer.pragma("temp_store", "memory")  # Or each reply's savepoint would spill into a new file.
            self._writer.pragma("secure_delete", True)  # A purge relies on it, also for rows that were deleted earlier.
            self._files = {name: _identity(name) for name in (str(self.path), f"{self.path}-wal")}
        except (Unusable, apsw.Error, OSError) as error:
            self._enter_recovery(error)
            return
        self._checking = asyncio.create_task(self._check())
        if self.path.stat().st_size <= _CHECKED_AT_ONCE_BYTES:
            await asyncio.wait([self._checking], timeout=_CHECK_SECONDS)

    async def close(self) -> None:
        if self._draining:
            await self._draining
        await self._writing.acquire()
        self._writing.release()
        while self._checking and not self._checking.done():
            self._checker.interrupt()
            await asyncio.wait([self._checking], timeout=_CHECK_SECONDS)
        self._spares.close()
        if self._checking and not self.recovery:
            await self._empty_log()
        for connection in self._connections:
            # This keeps the -wal and -shm files, without which the database opens on neither a full disk nor a
            # read-only one.
            connection.config(apsw.SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, True)
            await asyncio.to_thread(connection.close)
        self._committer.shutdown()

    def read(self, query: Callable[Concatenate[Reader, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a short query against one snapshot of what is committed."""
        self.require_healthy()
        try:
            with self._reader:
                answer = query(Reader(self._reader), *args, **kwargs)
        except STORAGE_FAULTS as fault:
            raise self._refusal_for(fault) from fault
        return answer

    async def read_on_thread(self, query: Callable[Concatenate[Reader, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """`read`, for a query that may take long. It gets a connection of its own."""

        def run() -> T:
            with self._spares.lend() as connection:
                return query(Reader(connection), *args, **kwargs)

        self.require_healthy()
        try:
            return await asyncio.to_thread(run)
        except STORAGE_FAULTS as fault:
            raise self._refusal_for(fault) from fault

    async def write(self, command: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a command, and returns once it is on disk. Cancelling the caller does not cancel the command."""
        outcome: asyncio.Future[T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Command(lambda tx: command(tx, *args, **kwargs), outcome))
        if self._draining is None:
            self._draining = asyncio.create_task(self._drain())
        return await outcome

    async def write_when_there_is_room(
        self, command: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """`write`, for background work that has nobody to refuse: it keeps trying while the disk is full."""
        while True:
            try:
                return await self.write(command, *args, **kwargs)
            except StorageUnavailable:
                self.require_healthy()
                await self._clock.sleep(RETRY_SECONDS)

    async def alone(self, work: Callable[[apsw.Connection], T]) -> T:
        """Lends the writer to one short step of long work, on a thread. Commands wait for it, and queries do not.

        The step first waits for a lull, so that the few commits of one reply do not each queue behind a step.
        """
        loop = asyncio.get_running_loop()
        latest = loop.time() + _LONGEST_WAIT_FOR_A_LULL
        while (now := loop.time()) < latest and (self._draining or now < self._drained_at + _LULL_SECONDS):  # noqa: ASYNC110
            await asyncio.sleep(_LULL_SECONDS / 2)
        self.require_healthy()
        await self._writing.acquire()
        running = loop.run_in_executor(self._committer, work, self._writer)
        running.add_done_callback(self._take_writer_back)  # Not before, even if the caller is cancelled.
        try:
            return await asyncio.shield(running)
        except STORAGE_FAULTS as fault:
            raise self._refusal_for(fault) from fault

    def _take_writer_back(self, _: object) -> None:
        self.rewrites += 1
        self._writing.release()

    async def _drain(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), _BATCH_SIZE))]
            try:
                async with self._writing:
                    for event in await self._commit(batch):
                        self._events.publish(event)
            except Exception as error:
                for command in batch:
                    command.error = error
            for command in batch:
                if command.outcome.cancelled():
                    continue
                if command.error:
                    command.outcome.set_exception(command.error)
                else:
                    command.outcome.set_result(command.value)
        self._draining, self._drained_at = None, asyncio.get_running_loop().time()

    async def _commit(self, batch: list[_Command]) -> list[Event]:
        self.require_healthy()
        if gone := next((name for name, identity in self._files.items() if _identity(name) != identity), None):
            # SQLite would go on writing to the open file, which the next start cannot find.
            await self._empty_log()
            raise _recovery_refusal(self._enter_recovery(Unusable(_GONE.format(Path(gone).name))))
        tx = Transaction(self._writer, timestamp(self._clock.now()), self.reactions)
        try:
            self._writer.execute("BEGIN IMMEDIATE")
            for command in batch:
                try:
                    with tx.atomic():
                        command.value = command.run(tx)
                except STORAGE_FAULTS:
                    raise
                except Exception as error:
                    command.error = error
            await asyncio.get_running_loop().run_in_executor(self._committer, self._writer.execute, "COMMIT")
        except STORAGE_FAULTS as fault:
            raise self._refusal_for(fault) from fault
        finally:
            if self._writer.in_transaction:
                self._writer.execute("ROLLBACK")
        return tx.events

    async def _empty_log(self) -> None:
        """Moves all that is committed into the database's own file. What cannot be moved stays in the log."""
        with suppress(*STORAGE_FAULTS):
            await asyncio.to_thread(self._writer.wal_checkpoint, mode=apsw.SQLITE_CHECKPOINT_TRUNCATE)

    async def _check(self) -> None:
        try:
            with suppress(apsw.InterruptError):
                verdict = await asyncio.to_thread(Reader(self._checker).value, "PRAGMA quick_check(1)")
                if verdict != "ok":
                    raise Unusable(f"The integrity check failed: {verdict}")
        except (Unusable, apsw.Error) as error:
            self._enter_recovery(error)
        self._connections.remove(self._checker)
        self._checker.close()

    def _keep(self, connection: apsw.Connection) -> apsw.Connection:
        self._connections.append(connection)
        return connection

    def require_healthy(self) -> None:
        if self.recovery:
            raise _recovery_refusal(self.recovery)

    def _refusal_for(self, fault: Exception) -> StorageUnavailable:
        if isinstance(fault, _DAMAGE):
            return _recovery_refusal(self._enter_recovery(fault))
        if isinstance(fault, apsw.ReadOnlyError):
            return StorageUnavailable(
                "Nothing was saved: {path} is read-only. Fix that, and restart the Host.", path=self.path
            )
        return StorageUnavailable(
            "Nothing was saved: {fault}. Check that the disk holding {parent} has room, then try again.",
            fault=fault,
            parent=self.path.parent,
        )

    def _enter_recovery(self, cause: Exception) -> Recovery:
        if self.recovery is None:
            self.recovery = Recovery(
                reason=Sentence(
                    "The database {path} cannot be used. {cause}.",
                    path=self.path,
                    cause=" ".join(str(cause).split()).rstrip("."),
                ),
                advice=(
                    Sentence(
                        "Nothing is being written to it. Stop the Host and check that the disk has room. If the file "
                        "is damaged, move {name} and its -wal and -shm files aside, then put a backup in their place "
                        "or start again with an empty database. Each Bot's Memory stays in the bots folder.",
                        name=self.path.name,
                    )
                ),
            )
            logger.error("Recovery mode. %s %s", self.recovery.reason, self.recovery.advice)
            self._events.publish(RecoveryStarted())
        return self.recovery


def _identity(file: str) -> int | None:
    try:
        return os.stat(file).st_ino  # noqa: PTH116 (once a commit)
    except FileNotFoundError:
        return None


def _recovery_refusal(recovery: Recovery) -> StorageUnavailable:
    return StorageUnavailable(
        "The Host is in recovery mode. {reason} {advice}", reason=recovery.reason, advice=recovery.advice
    )
