"""When checkpoints are taken, always beside a Turn and never in its way, and the Human's way back to one."""

import asyncio
import logging

from botharness.agent.memory.records import Checkpoint, Origin, Restored
from botharness.agent.memory.tracker import MemoryChanged, Scanned, Tracker
from botharness.bots.identity.registry import MemoryWritten
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks

logger = logging.getLogger(__name__)

#: A scan often opens a Turn. This lets its request leave first, and is over long before a model answers.
_HEAD_START_SECONDS = 0.05


class Recovery(Lifecycle):
    def __init__(self, events: Events, profile: Profile, clock: Clock, tracker: Tracker) -> None:
        self._events = events
        self._profile = profile
        self._clock = clock
        self._tracker = tracker
        self._due: dict[Slug, Origin] = {}
        self._working: asyncio.Task[None] | None = None
        self._tasks = Tasks()
        self._closed = False
        events.subscribe(Scanned, self._scanned)

    async def close(self) -> None:
        self._closed = True
        await self._tasks.wait()

    async def capture(self, slug: Slug, origin: Origin) -> None:
        """A Memory that Git cannot use goes without, and `checkpoints` tells the Human why."""
        try:
            await asyncio.to_thread(self._capture, slug, origin)
        except Refusal as refusal:
            logger.warning("No checkpoint was taken for %s: %s", slug, refusal.message)

    async def checkpoints(self, slug: Slug) -> list[Checkpoint]:
        def run() -> list[Checkpoint]:
            from botharness.agent.memory import checkpoints
            from botharness.bots.soul import repository

            with repository.opened(self._profile.memory(slug)) as git:
                checkpoints.capture(git, origin, self._clock.now())
                return checkpoints.every(git)

        await self._tracker.catch_up(slug)
        origin = self._due.pop(slug, "host-observation")
        return await asyncio.to_thread(run)

    async def restore(self, slug: Slug, checkpoint_id: str, expected_current_id: str) -> Restored:
        def run() -> Restored:
            from botharness.agent.memory import checkpoints
            from botharness.bots.soul import repository

            with repository.opened(self._profile.memory(slug)) as git:
                return checkpoints.restore(git, checkpoint_id, expected_current_id, self._clock.now())

        async def hold() -> Restored:
            async with self._tracker.lock(slug):
                if self._tracker.is_in_turn(slug):
                    raise Refusal("bot-busy", "The Bot is in a Turn. Wait for it to end, or stop it, and restore then.")
                try:
                    return await asyncio.to_thread(run)
                finally:
                    self._events.publish(MemoryWritten(slug, ""))
                    self._events.publish(MemoryChanged(slug))

        # The thread goes on if the client hangs up, and so must the lock.
        return await asyncio.shield(self._tasks.spawn(hold()))

    def _scanned(self, event: Scanned) -> None:
        self._due[event.slug] = "agent-session" if event.by_bot else self._due.get(event.slug, "host-observation")
        if not (self._working or self._closed):
            self._working = self._tasks.spawn(self._work())

    async def _work(self) -> None:
        try:
            await asyncio.sleep(_HEAD_START_SECONDS)
            while self._due:
                slug = next(iter(self._due))
                origin = self._due.pop(slug)
                await self.capture(slug, "agent-session" if self._tracker.has_unscanned_work(slug) else origin)
        finally:
            self._working = None

    def _capture(self, slug: Slug, origin: Origin) -> None:
        from botharness.agent.memory import checkpoints
        from botharness.bots.soul import repository

        with repository.opened(self._profile.memory(slug)) as git:
            checkpoints.capture(git, origin, self._clock.now())
