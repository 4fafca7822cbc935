"""Owns the store and the copy of each folder: who may use them when, and keeping them within bounds."""

import asyncio
import logging
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

import apsw

from botharness.agent.undo import changes, pruning
from botharness.agent.undo.locks import EVERYTHING, PathLocks
from botharness.agent.undo.mirror import Mirror
from botharness.agent.undo.records import FolderChangesChanged
from botharness.agent.undo.store import Store
from botharness.bots.access import grants
from botharness.bots.access.grants import GrantsChanged
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction

logger = logging.getLogger(__name__)

P = ParamSpec("P")
T = TypeVar("T")

FAULTS = (OSError, apsw.Error)
_PRUNE_SECONDS = 24 * 3600
_PRUNE_AFTER_BYTES = 256 * 2**20
#: Not at once, since linking a file makes backup programs and Git read it again.
_RELEASE_SECONDS = 300


class Keeper(Lifecycle):
    def __init__(self, db: Database, events: Events, profile: Profile, clock: Clock) -> None:
        self._db = db
        self._events = events
        self._clock = clock
        self.store = Store(profile.undo, profile.undo_links)
        self.mirror = Mirror(self.store, profile.home)
        self.locks = PathLocks()
        #: Paths that a call is changing. Their copy stays until it ends, even if their Grant is revoked.
        self.in_use: list[str] = []
        #: The Bots that have a change in the store.
        self.owners: set[Slug] = set()
        self._pruned_size = 0
        self._work, self._daily, self._releasing = Tasks(), Tasks(), Tasks()
        self._last_used = clock.now()
        events.subscribe(GrantsChanged, lambda _: self.prune_soon())

    async def close(self) -> None:
        await self._daily.close()
        await self._releasing.close()
        await self._work.wait()
        self._work.closed = True
        await asyncio.to_thread(self._release_links)
        self.mirror.stop_watching()
        await asyncio.to_thread(self.store.close)

    async def run(self, command: Callable[Concatenate[Transaction, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs a query or a command on the store."""

        def run() -> T:
            with self.store.transaction() as tx:
                return command(tx, *args, **kwargs)

        return await asyncio.to_thread(run)

    async def alone(self, paths: Sequence[str], work: Callable[[], T]) -> T:
        """On a thread, which keeps the paths until it is done even if the caller is cancelled."""

        async def run() -> T:
            async with self.locks.hold(paths):
                return await asyncio.to_thread(work)

        return await asyncio.shield(self._work.spawn(run()))

    async def count_since(self, slug: Slug, since: Timestamp) -> int:
        """How many of a Bot's changes `erase` would take."""
        return await self.run(changes.count_since, slug, since) if self.store.path.exists() else 0

    async def erase(
        self, slugs: Collection[Slug], since: Timestamp = "", holds: Callable[[bytes], bool] | None = None
    ) -> None:
        """For a purge or a deletion: see `pruning.erase`."""

        def erase() -> None:
            self._release_links()
            pruning.erase(self.store, slugs, since, holds)
            self.mirror.stop_watching()

        if self.store.path.exists():
            await self.alone(EVERYTHING, erase)
            await self.prune()
            for slug in slugs:
                self._events.publish(FolderChangesChanged(slug))

    def prune_soon(self) -> None:
        if self.store.path.exists():
            self._work.spawn(self.prune())

    async def keep_in_bounds(self) -> None:
        """After each call."""

        def measure() -> tuple[int, bool]:
            self._trim_links()
            return self.store.size(), bool(self.store.links.sizes())

        size, has_links = await asyncio.to_thread(measure)
        if size > self._pruned_size + _PRUNE_AFTER_BYTES:
            self.prune_soon()
        self._last_used = self._clock.now()
        if has_links and not self._releasing:
            self._releasing.spawn(self._release_when_idle())
        if not self._daily:
            self._daily.spawn(self._prune_daily())

    async def prune(self) -> None:
        try:
            async with self.locks.hold(EVERYTHING):
                needed = {
                    *self.in_use,
                    *(path for path in self._db.read(grants.writable_paths) if Path(path).is_absolute()),
                }
                oldest = timestamp(self._clock.now() - pruning.KEPT_FOR)
                if await asyncio.to_thread(pruning.prune, self.store, needed, oldest):
                    self.mirror.stop_watching()
                await asyncio.to_thread(self._trim_links)
                self._pruned_size = await asyncio.to_thread(self.store.size)
                self.owners = await self.run(changes.owners)
        except FAULTS as error:
            logger.warning("The undo store was not pruned: %s", error)

    def _trim_links(self) -> None:
        pruning.trim_links(self.store, timestamp(self._clock.now() - pruning.OVERSIZE_KEPT_FOR))

    def _release_links(self) -> None:
        with suppress(*FAULTS):
            if self.store.links.sizes():
                self.mirror.suspect(pruning.release_links(self.store, [*self.in_use]))

    async def _release_when_idle(self) -> None:
        while (left := _RELEASE_SECONDS - (self._clock.now() - self._last_used).total_seconds()) > 0:
            await self._clock.sleep(left)
        await self.alone(EVERYTHING, self._release_links)

    async def _prune_daily(self) -> None:
        while True:
            await self._clock.sleep(_PRUNE_SECONDS)
            self.prune_soon()
