"""When checkpoints are taken, which except for the first is beside a Turn, and the Human's way back to one."""

import asyncio
import logging
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from botharness.agent.memory.records import Checkpoint, Origin, Restored
from botharness.agent.memory.tracker import MemoryChanged, Scanned, Tracker
from botharness.bots.identity.registry import MemoryWritten
from botharness.bots.identity.store import Slug
from botharness.bots.soul import places
from botharness.chat.messaging import sending
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session

logger = logging.getLogger(__name__)

T = TypeVar("T")
_Tell = Callable[[Sentence], None]

#: A scan often opens a Turn. This lets its request leave first, and is over long before a model answers.
_HEAD_START_SECONDS = 0.05


class Recovery(Preparer, Lifecycle):
    def __init__(self, db: Database, events: Events, profile: Profile, clock: Clock, tracker: Tracker) -> None:
        self._db = db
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

    async def prepare(self, session: Session) -> None:
        """A Bot starts work with a repository, and with a checkpoint that it cannot reach."""
        memory = self._profile.memory(session.owner)
        if session.role == ORCHESTRATOR and (
            places.lacks_repository(memory) or not places.checkpoint_list(memory).exists()
        ):
            await self.capture(Slug(session.owner), "host-observation")

    async def capture(self, slug: Slug, origin: Origin, *, mend: bool = True) -> None:
        """If none can be taken, `checkpoints` tells the Human why."""
        try:
            await self._on_thread(slug, lambda memory, tell: self._capture(memory, origin, tell, mend=mend))
        except Refusal as refusal:
            logger.warning("No checkpoint was taken for %s: %s", slug, refusal.message)

    async def checkpoints(self, slug: Slug) -> list[Checkpoint]:
        def run(memory: Path, tell: _Tell) -> list[Checkpoint]:
            from botharness.agent.memory import checkpoints

            self._capture(memory, origin, tell, mend=True)
            return checkpoints.every(memory)

        await self._tracker.catch_up(slug)
        origin = self._due.pop(slug, "host-observation")
        return await self._on_thread(slug, run)

    async def restore(self, slug: Slug, checkpoint_id: str, expected_current_id: str) -> Restored:
        def run(memory: Path, tell: _Tell) -> Restored:
            from botharness.agent.memory import checkpoints

            checkpoints.mend(memory)
            return checkpoints.restore(memory, checkpoint_id, expected_current_id, self._clock.now(), tell)

        async def hold() -> Restored:
            async with self._tracker.lock(slug):
                if self._tracker.is_in_turn(slug):
                    raise Refusal("bot-busy", "The Bot is in a Turn. Wait for it to end, or stop it, and restore then.")
                try:
                    return await self._on_thread(slug, run)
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
                origin, is_working = self._due.pop(slug), self._tracker.has_unscanned_work(slug)
                # A person or a running command that is swapping `.git` must find the place free.
                mend = origin == "agent-session" and not is_working
                await self.capture(slug, "agent-session" if is_working else origin, mend=mend)
        finally:
            self._working = None

    def _capture(self, memory: Path, origin: Origin, tell: _Tell, *, mend: bool) -> None:
        from botharness.agent.memory import checkpoints

        if mend:
            checkpoints.mend(memory)
        checkpoints.capture(memory, origin, self._clock.now(), tell)

    async def _on_thread(self, slug: Slug, work: Callable[[Path, _Tell], T]) -> T:
        notices: list[Sentence] = []
        try:
            return await asyncio.to_thread(work, self._profile.memory(slug), notices.append)
        finally:
            for notice in notices:
                await self._db.write(sending.tell_human, slug, notice)
