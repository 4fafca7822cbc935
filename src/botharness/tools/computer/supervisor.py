"""The one running desktop: started on demand, and stopped when idle."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from importlib import import_module
from typing import Literal

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.services import Environment, Lifecycle
from botharness.engine.sandbox.executor import Executor
from botharness.tools.browser.proxy import Proxy
from botharness.tools.browser.rules import Rules
from botharness.tools.computer import store
from botharness.tools.computer.desktop import STOPPED, Desktop, Provider
from botharness.tools.computer.store import ComputerTarget
from botharness.tools.gui.store import HandChanged
from botharness.tools.web.store import WebSettingsChanged

logger = logging.getLogger(__name__)

IDLE_SECONDS = 1800

ComputerState = Literal["stopped", "starting", "running", "transferring"]


@dataclass(eq=False)
class _Run:
    target: ComputerTarget
    life: asyncio.Task[None] = field(init=False)
    settled: asyncio.Event = field(default_factory=asyncio.Event)
    desktop: Desktop | None = None
    failure: Refusal | None = None
    is_ending: bool = False


class Supervisor(Lifecycle):
    def __init__(
        self,
        db: Database,
        events: Events,
        clock: Clock,
        profile: Profile,
        environment: Environment,
        executor: Executor,
        rules: Rules,
    ) -> None:
        self._db, self._events, self._clock = db, events, clock
        self._profile, self._environment, self._executor, self._rules = profile, environment, executor, rules
        self._run: _Run | None = None
        self._proxy: Proxy | None = None
        self._is_transferring = False
        self._used = 0.0
        #: Whether the Human may be at work on it, so that it is not idle.
        self.is_held: Callable[[], bool] = lambda: False
        # A connection that is kept alive may lead to a host that is no longer allowed.
        events.subscribe(WebSettingsChanged, lambda _: self._proxy.hang_up() if self._proxy else None)

    async def close(self) -> None:
        await self.stop()

    @property
    def target(self) -> ComputerTarget:
        return self._db.read(store.target, self._environment)

    @property
    def running(self) -> Desktop | None:
        return self._run.desktop if self._run and not self._run.is_ending else None

    @property
    def state(self) -> ComputerState:
        if self._is_transferring:
            return "transferring"
        if not self._run or self._run.is_ending:
            return "stopped"
        return "running" if self.running else "starting"

    async def provider(self, target: ComputerTarget) -> Provider:
        providers = await asyncio.to_thread(import_module, "botharness.tools.computer.providers")
        chosen: Provider = providers.provider_of(
            target, self._profile, self._environment, self._executor.probed, self._new_proxy
        )
        return chosen

    async def desktop(self) -> Desktop:
        """Starts it if need be."""
        while self._run and (self._run.is_ending or self._run.target != self.target):
            await self.stop()
        self._require_free()
        self.touch()
        if not (run := self._run):
            run = self._run = _Run(self.target)
            run.life = asyncio.create_task(self._live(run))
            run.life.add_done_callback(lambda _: self._ended(run))
            self._changed()
        await run.settled.wait()
        if not run.desktop:
            raise run.failure or Refusal("computer-stopped", STOPPED)
        return run.desktop

    def touch(self) -> None:
        """Puts off the idle stop."""
        self._used = self._clock.now().timestamp()

    async def stop(self) -> None:
        if run := self._run:
            if not run.is_ending:
                run.is_ending = True
                run.life.cancel()
            await asyncio.wait([run.life])

    @asynccontextmanager
    async def stopped(self) -> AsyncIterator[None]:
        """So that its files stand still."""
        self._require_free()
        self._is_transferring = True
        self._changed()
        try:
            await self.stop()
            yield
        finally:
            self._is_transferring = False
            self._changed()

    async def _live(self, run: _Run) -> None:
        try:
            async with (await self.provider(run.target)).running() as run.desktop:
                run.settled.set()
                self._changed()
                ends = [asyncio.create_task(run.desktop.ended()), asyncio.create_task(self._idled())]
                try:
                    await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
                finally:
                    run.is_ending = True
                    for end in ends:
                        end.cancel()
        except Refusal as refusal:
            run.failure = refusal
        except Exception:
            logger.exception("The Computer failed")
            run.failure = Refusal("computer-failed", "The Computer failed. The Host's log says why.")

    def _ended(self, run: _Run) -> None:
        self._run = self._proxy = None
        run.settled.set()
        self._changed()

    async def _idled(self) -> None:
        while (left := self._used + IDLE_SECONDS - self._clock.now().timestamp()) > 0:
            await self._clock.sleep(left)
            if self.is_held():
                self.touch()

    def _require_free(self) -> None:
        if self._is_transferring:
            raise Refusal("busy", "The Computer's files are being exported or imported. Try again afterwards.")

    def _new_proxy(self) -> Proxy:
        self._proxy = Proxy(self._rules, self._environment)
        return self._proxy

    def _changed(self) -> None:
        self._events.publish(HandChanged("computer"))
