"""Commits a deletion or a purge, in steps if it is large, and then takes it off the disk.

Every step leaves the database consistent. What a crash leaves on the disk of the committed ones goes at the next start.
"""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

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
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.data.deletion import cascade, wiping
from botharness.data.deletion.cascade import Cascading

logger = logging.getLogger(__name__)

T = TypeVar("T")

#: So many rows of a kind are left to the last step, so that a small deletion is all or nothing.
FEW = 50
#: A step takes as many items as fit in this much CPU time.
_STEP_SECONDS, _FEWEST_ITEMS, _MOST_ITEMS = 0.005, 4, 500
_UNFINISHED = "SELECT 1 FROM erasures LIMIT 1"


class Erased(Event, frozen=True):
    """Whoever keeps a copy of the Profile's content in a file of their own must drop it."""


def old_databases(profile: Profile) -> list[Path]:
    """What upgrades and repairs have set aside."""
    name = profile.database.name
    return sorted((*profile.home.glob(f"{name}.generation-*"), *profile.home.glob(f"{name}-wal.orphaned")))


class Eraser(Lifecycle):
    def __init__(self, db: Database, events: Events, profile: Profile, clock: Clock, owners: Owners) -> None:
        self.owners = owners
        self._db = db
        self._events = events
        self._profile = profile
        self._clock = clock
        self._referrers: cascade.Referrers = {}
        self._one_at_a_time = asyncio.Lock()
        self._jobs = Tasks()

    async def start(self) -> None:
        if self._db.read(lambda db: db.value(_UNFINISHED)):
            with _logging_refusals():
                await self.remove_files()  # Now, before a Bot puts something new in one of those places.
            self._jobs.spawn(self._catch_up())

    async def close(self) -> None:
        await self._jobs.close()

    async def run(self, job: Callable[[], Awaitable[None]]) -> None:
        """`job` makes its changes with `commit` and `in_steps`. It goes on even if whoever asked hangs up."""
        await asyncio.shield(self._jobs.spawn(self._run(job)))

    async def commit(self, change: Callable[[Cascading], Iterable[Path] | None]) -> float:
        """`change` runs on a thread, and returns the files and folders that go with it. Returns its CPU time."""

        def run(connection: apsw.Connection) -> tuple[list[Event], float]:
            tx = Cascading(connection, timestamp(self._clock.now()), self._db.reactions, self.owners, self._referrers)
            started = time.thread_time()
            with tx.running():
                if not tx.value(_UNFINISHED):
                    wiping.stop_merging_on_writes(tx)
                for path in ("", *(str(path.relative_to(self._profile.home)) for path in change(tx) or ())):
                    tx.execute("INSERT OR IGNORE INTO erasures VALUES (?)", (path,))
            return tx.events, time.thread_time() - started

        events, seconds = await self._db.alone(run)
        for event in events:
            self._events.publish(event)
        return seconds

    async def in_steps(self, items: Sequence[T], change: Callable[[Cascading, list[T]], Iterable[Path] | None]) -> None:
        done, size = 0, _FEWEST_ITEMS
        while batch := list(items[done : done + size]):
            seconds = await self.commit(lambda tx: change(tx, batch))
            done += len(batch)
            size = max(_FEWEST_ITEMS, min(int(size * _STEP_SECONDS / max(seconds, 1e-6)), 2 * size, _MOST_ITEMS))

    async def remove_files(self) -> None:
        """Those of the changes so far. `run` does this in any case."""
        with _not_wiped():
            paths = self._db.read(lambda db: db.column("SELECT path FROM erasures WHERE path != ''"))
            await asyncio.to_thread(self._remove, paths)
            await self._db.write(forget_paths, None)

    async def _run(self, job: Callable[[], Awaitable[None]]) -> None:
        async with self._one_at_a_time:
            self._referrers = self._referrers or await self._db.read_on_thread(cascade.referrers)
            await job()
            self._events.publish(Erased())
            self._events.publish(ActionsChanged())
            await self._wipe()

    async def _catch_up(self) -> None:
        async with self._one_at_a_time:
            with _logging_refusals():
                await self._wipe()

    async def _wipe(self) -> None:
        await self.remove_files()
        with _not_wiped():
            await wiping.wipe(self._db)
            await self._db.write(lambda tx: tx.execute("DELETE FROM erasures"))

    def _remove(self, paths: list[str]) -> None:
        for path in (*(self._profile.home / path for path in paths), *old_databases(self._profile)):
            remove(path)


@contextmanager
def _not_wiped() -> Iterator[None]:
    try:
        yield
    except (OSError, Refusal) as error:
        cause = error.sentence if isinstance(error, Refusal) else f"{error}."
        raise Refusal(
            "not-wiped",
            "It is gone from the app, but not yet from the disk. The Host tries again when it starts. {cause}",
            cause=cause,
        ) from error


@contextmanager
def _logging_refusals() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        logger.error(refusal.message)


def forget_paths(tx: Transaction, _moved: object) -> None:
    """Also for a restore: a backup does not get to name files for removal."""
    tx.execute("DELETE FROM erasures WHERE path != ''")
