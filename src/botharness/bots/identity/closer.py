"""Archives and activates, and waits until a closed Bot's Sessions have come to rest."""

import asyncio

from botharness.bots.identity import lifecycle, store
from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import AsideChanged, StatusSet

_PATIENCE_SECONDS = 30


class Closer:
    def __init__(self, db: Database, events: Events, runner: Runner) -> None:
        self._db = db
        self._runner = runner
        self._moved = asyncio.Event()
        for change in (StatusSet, AsideChanged):
            events.subscribe(change, lambda _: self._moved.set())

    async def archive(self, slug: Slug) -> None:
        if not self._db.read(store.get, slug).closed:
            await self._db.write(lifecycle.close, slug, "archived")
        await self.bring_to_rest(slug)

    async def activate(self, slug: Slug) -> None:
        if self._db.read(store.get, slug).closed:
            await self.bring_to_rest(slug)
            await self._db.write(lifecycle.reopen, slug)

    async def bring_to_rest(self, slug: Slug) -> None:
        """The second stop is for a Turn that was being prepared during the first, and has been held since."""
        await self._until_idle(slug)
        await self._db.write(lifecycle.stop_tree, slug)
        await self._until_idle(slug)

    async def _until_idle(self, slug: Slug) -> None:
        try:
            async with asyncio.timeout(_PATIENCE_SECONDS):
                while slug in self._runner.statuses():
                    self._moved.clear()
                    await self._moved.wait()
        except TimeoutError:
            raise Refusal("bot-busy", "The Bot's work has been told to stop, and has not yet. Try again.") from None
