"""The Computer as a device: lends the shared desktop to one call at a time."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from typing import TYPE_CHECKING

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.core.services import Environment
from botharness.core.transaction import Reader
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.toolbox import ToolCall
from botharness.tools.computer import store
from botharness.tools.computer.desktop import Desktop
from botharness.tools.computer.supervisor import Supervisor
from botharness.tools.gui import store as gui
from botharness.tools.gui.device import Device, Screen, Target
from botharness.tools.gui.guard import DeviceGuard, Kind

if TYPE_CHECKING:
    from botharness.tools.computer.driver import Driver

_LABELS = {
    "local": Sentence("the Host's own desktop, with all its programs, files and sign-ins, outside the sandbox"),
    "private": Sentence("the private desktop"),
    "container": Sentence("the container's desktop, with its sign-ins"),
}
_GUIDANCE = {
    "local": "This is the Human's own desktop. Ask before you buy, post, send or delete anything in their name.",
    "private": "It is a Linux desktop that Bots share, with its own files and no network.",
    "container": "It is a Linux desktop that Bots share, with its own files. For a sign-in, ask the Human to take "
    "over in your Computer entry. Ask before you buy, post or send anything in their name.",
}


class Computer(Device):
    name = "computer"
    shared = True

    def __init__(self, db: Database, guard: DeviceGuard, supervisor: Supervisor, environment: Environment) -> None:
        self._guard, self._supervisor, self._environment = guard, supervisor, environment
        supervisor.is_held = lambda: db.read(gui.is_paused, self, Slug(""))
        self._turn = asyncio.Lock()
        self._desktop: Desktop | None = None
        #: Those that have seen `_desktop` since anybody else acted on it.
        self._informed: set[SessionId] = set()

    def guidance(self, db: Reader, slug: Slug) -> str:
        return _GUIDANCE[store.target(db, self._environment)]

    def target(self, db: Reader, slug: Slug) -> Target:
        target = store.target(db, self._environment)
        return Target(target, _LABELS[target])

    async def screen(self, slug: Slug, view: str) -> Screen:
        if not (desktop := self._supervisor.running):
            raise Refusal("computer-stopped", "The Computer is stopped.")
        return desktop.screen()

    @asynccontextmanager
    async def driving(self, call: ToolCall, kind: Kind, summary: str, detail: str = "") -> AsyncIterator["Driver"]:
        async with self._guard.use(call, self, kind, summary, detail=detail) as use, AsyncExitStack() as held:
            async with use.interruptible():
                await held.enter_async_context(self._turn)
                desktop = await self._supervisor.desktop()
            if desktop is not self._desktop:
                self._desktop, self._informed = desktop, set()
            # Otherwise its keys could go to a window that another Bot has just opened.
            if kind == "act" and call.session.id not in self._informed:
                raise Refusal("observe-first", "The screen may have changed since you saw it. Observe before you act.")
            from botharness.tools.computer.driver import Driver

            languages = self._environment.get("BOTHARNESS_OCR_LANGUAGES") or "eng"
            driver = Driver(desktop, use, languages)
            try:
                yield driver
            finally:
                self._supervisor.touch()
                if driver.has_acted:
                    self._informed &= {call.session.id}
            self._informed.add(call.session.id)
