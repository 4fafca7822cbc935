"""A catalog in this process: the Host's own, or the one behind `botharness catalog serve`."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime, timedelta
from pathlib import Path

from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.database import Database
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.events import Events
from botharness.core.sentences import Sentence
from botharness.core.settings import Setting
from botharness.core.tasks import cancel_and_wait
from botharness.data.marketplace import schema, store
from botharness.data.marketplace.crawler import Crawler, repository_in
from botharness.data.marketplace.github import GitHub, RateLimited
from botharness.data.marketplace.records import (
    CatalogChanged,
    CatalogState,
    ListingDetail,
    ListingId,
    Listings,
    Sort,
    Unavailable,
)

logger = logging.getLogger(__name__)

REFRESH_EVERY = timedelta(hours=1)
DISCOVERED_AT = Setting[Timestamp | None]("discovered-at", Timestamp, None)
UPDATED_AT = Setting[Timestamp | None]("updated-at", Timestamp, None)


@asynccontextmanager
async def database_at(path: Path, clock: Clock) -> AsyncIterator[Database]:
    db = Database(path, Events(), clock)
    try:
        await db.open(schema.MIGRATIONS)
        if db.recovery:
            raise StorageUnavailable("{reason} Move it aside to start an empty catalog.", reason=db.recovery.reason)
        yield db
    finally:
        await db.close()


class LocalCatalog:
    def __init__(self, db: Database, github: GitHub, clock: Clock, events: Events) -> None:
        self._db = db
        self._clock = clock
        self._events = events
        self._crawler = Crawler(db, github, clock, self._changed)
        self._updating: asyncio.Task[None] | None = None
        self._problem: str | None = None
        self._countdown: asyncio.Task[None] | None = None

    async def close(self) -> None:
        await cancel_and_wait(self._updating)
        await cancel_and_wait(self._countdown)

    async def state(self) -> CatalogState:
        return CatalogState(False, self._updating is not None, self._db.read(UPDATED_AT.get), self._problem)

    async def open(self, *, force: bool) -> None:
        """Starts an update in the background, unless the last one is recent."""
        if self._updating is None and (force or self.due_in(UPDATED_AT, REFRESH_EVERY) <= 0):
            self._problem = None
            self._updating = asyncio.create_task(self.update(discover=True))
            self._changed()

    async def update(self, *, discover: bool) -> None:
        began = timestamp(self._clock.now())
        await cancel_and_wait(self._countdown)
        try:
            if discover:
                await self._crawler.discover()
                await self._db.write(DISCOVERED_AT.set, began)
            await self._crawler.refresh(began)
            await self._crawler.read_changed()
            await self._db.write(UPDATED_AT.set, began)
            self._problem = None
        except Refusal as refusal:
            self._problem = refusal.sentence
            if isinstance(refusal, RateLimited):
                end = self._clock.now() + timedelta(seconds=refusal.seconds)
                self._countdown = asyncio.create_task(self._count_down(refusal, end))
        except Exception:
            logger.exception("Updating the Marketplace failed")
            self._problem = Sentence("BotHarness hit a bug. Its log has the details.")
        finally:
            self._updating = None
            self._changed()

    async def _count_down(self, limit: RateLimited, end: datetime) -> None:
        while self._problem:
            await self._clock.sleep_towards(end, 60)
            left = (end - self._clock.now()).total_seconds()
            self._problem = limit.sentence_with(left) if left > 0 else None
            self._changed()

    def due_in(self, last: Setting[Timestamp | None], every: timedelta) -> float:
        """Seconds until a job's next run."""
        at = self._db.read(last.get)
        return (datetime.fromisoformat(at) + every - self._clock.now()).total_seconds() if at else 0

    async def listings(self, query: str, sort: Sort, cursor: str | None) -> Listings:
        if query.strip():
            return await self._db.read_on_thread(store.search, query)
        return self._db.read(store.browse, sort, cursor)

    async def detail(self, listing_id: ListingId) -> ListingDetail:
        detail = self._db.read(store.detail, listing_id)
        if detail.readme is None and self._updating:  # It need not wait for its turn.
            with suppress(Unavailable):
                await self._crawler.read(listing_id, detail.listing.repository)
                return self._db.read(store.detail, listing_id)
        return detail

    async def add(self, url: str) -> ListingDetail:
        return await self.detail(await self._crawler.add(repository_in(url)))

    async def report(self, listing_id: ListingId, reason: str) -> None:
        raise Refusal("not-shared", "Only a shared catalog takes reports. Report the repository on GitHub.")

    def _changed(self) -> None:
        self._events.publish(CatalogChanged())
