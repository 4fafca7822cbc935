"""The browsers that the Host runs: one for each profile, started on demand and stopped when idle."""

import asyncio
import logging
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Events
from botharness.core.extras import require_extra
from botharness.core.profile import Profile
from botharness.core.sentences import Sentence
from botharness.core.services import Environment, Lifecycle
from botharness.tools.browser import store
from botharness.tools.browser.downloads import Downloads
from botharness.tools.browser.places import Place
from botharness.tools.browser.proxy import Proxy
from botharness.tools.browser.rules import NOWHERE, Rules
from botharness.tools.gui import store as gui
from botharness.tools.gui.store import HandChanged
from botharness.tools.web.store import WebSettingsChanged

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserContext

    from botharness.tools.browser.managed_tab import ManagedTab
    from botharness.tools.browser.managed_tabs import ManagedTabs

logger = logging.getLogger(__name__)

IDLE_SECONDS = 600
_ANSWER_SECONDS = 20
_CRASHED = "The browser stopped unexpectedly."


@dataclass(eq=False)
class _Instance:
    proxy: Proxy
    ready: "asyncio.Future[BrowserContext]" = field(default_factory=asyncio.Future)
    #: Given the reason, which its Bots are told.
    stopping: asyncio.Future[str] = field(default_factory=asyncio.Future)
    life: asyncio.Task[None] = field(init=False)

    def stop(self, why: str) -> None:
        if not self.stopping.done():
            self.stopping.set_result(why)


class ManagedBrowsers(Lifecycle):
    def __init__(
        self,
        db: Database,
        events: Events,
        clock: Clock,
        profile: Profile,
        environment: Environment,
        rules: Rules,
        downloads: Downloads,
        places: list[Place],
    ) -> None:
        self.places = {place.name: place for place in places}
        self._db, self._events, self._clock = db, events, clock
        self._home = profile.home / "browser"
        self._environment = environment
        self._rules = rules
        self._downloads = downloads
        self._running: dict[str, _Instance] = {}
        self._tabs: dict[Slug, tuple[str, ManagedTabs]] = {}
        self._users: list[str] = []
        self._used: dict[str, float] = {}
        events.subscribe(WebSettingsChanged, self._check_again)

    async def close(self) -> None:
        await self.stop_all("The Host stopped.")

    def profiles(self) -> dict[str, bool]:
        """Whether each is running."""
        names = {store.SHARED_PROFILE, *(folder.name for folder in self._home.glob("*/"))}
        return {name: name in self._running for name in sorted(names)}

    def known_tabs(self, slug: Slug) -> "ManagedTabs | None":
        return self._tabs[slug][1] if slug in self._tabs else None

    def open_tab(self, slug: Slug, tab_id: str) -> "ManagedTab":
        tabs = self.known_tabs(slug)
        for tab in tabs.open if tabs else ():
            if tab.id == tab_id:
                return tab
        raise NotFound("That tab is closed.")

    async def tabs_of(self, slug: Slug) -> "ManagedTabs":
        require_extra("browser", "playwright", Sentence("The Browser"))
        if slug not in self._tabs:
            module = await asyncio.to_thread(import_module, "botharness.tools.browser.managed_tabs")
            name = self._db.read(store.choice_of, slug).profile
            tabs = module.ManagedTabs(
                self._rules,
                browser=partial(self._context, name),
                download_place=partial(self._download_place, slug),
                is_paused=partial(self._is_paused, slug),
                changed=self._changed,
            )
            self._tabs.setdefault(slug, (name, tabs))
        name, held = self._tabs[slug]
        await self._drop_if_dead(name)
        return held

    async def browser_of(self, slug: Slug) -> "Browser | None":
        """Starts it if need be. A new context in it has none of the profile's sign-ins."""
        await self.tabs_of(slug)
        return (await self._context(self._db.read(store.choice_of, slug).profile)).browser

    async def close_tabs(self, slug: Slug) -> None:
        if held := self._tabs.pop(slug, None):
            await held[1].close_all()

    @contextmanager
    def in_use(self, slug: Slug) -> Iterator[None]:
        """Holds off the idle stop of the Bot's browser."""
        name = self._db.read(store.choice_of, slug).profile
        self._users.append(name)
        try:
            yield
        finally:
            self._users.remove(name)
            self._used[name] = self._clock.now().timestamp()

    async def stop(self, name: str, why: str) -> None:
        if instance := self._running.get(name):
            instance.stop(why)
            await asyncio.wait([instance.life])

    async def stop_all(self, why: str) -> None:
        await asyncio.gather(*(self.stop(name, why) for name in self._running))

    async def erase(self, name: str) -> None:
        await self.stop(name, "The Human cleared the browser's sign-ins.")
        with suppress(FileNotFoundError):
            await asyncio.to_thread(shutil.rmtree, self._home / name)
        for place in self.places.values():
            await place.erase(name)
        self._changed()

    async def _drop_if_dead(self, name: str) -> None:
        """Nothing tells of a browser that hangs, or of the end of Playwright's own process."""
        if (instance := self._running.get(name)) and instance.ready.done() and not instance.stopping.done():
            try:
                async with asyncio.timeout(_ANSWER_SECONDS):
                    await instance.ready.result().cookies(f"https://{NOWHERE}")
            except Exception:
                await self.stop(name, _CRASHED)

    async def _context(self, name: str) -> "BrowserContext":
        while (instance := self._running.get(name)) and instance.stopping.done():
            await asyncio.wait([instance.life])  # Two browsers cannot have one profile.
        if not instance:
            instance = self._running[name] = _Instance(Proxy(self._rules, self._environment))
            instance.life = asyncio.create_task(self._live(name, instance))
        return await asyncio.shield(instance.ready)

    async def _live(self, name: str, instance: _Instance) -> None:
        from botharness.tools.browser.chromium import running

        idling = asyncio.create_task(self._stop_when_idle(name, instance))
        try:
            port, launch = await instance.proxy.start(), self._db.read(store.LAUNCH.get)
            place = self.places.get(launch.place)
            async with running(self._home / name, place, port, self._environment, window=launch.window) as context:
                context.on("close", lambda _: instance.stop(_CRASHED))
                instance.ready.set_result(context)
                self._changed()
                why = await instance.stopping
                for profile, tabs in self._tabs.values():
                    if profile == name:
                        tabs.lose_all(why)
        except Exception as error:
            instance.stop("")
            if not isinstance(error, Refusal):
                logger.exception("The browser failed")
            if not instance.ready.done():
                instance.ready.set_exception(error)
                instance.ready.exception()  # Or asyncio logs it as unheard, if whoever asked was cancelled.
        finally:
            idling.cancel()
            await instance.proxy.close()
            del self._running[name]
            self._changed()

    async def _stop_when_idle(self, name: str, instance: _Instance) -> None:
        left: float = IDLE_SECONDS
        while left > 0:
            await self._clock.sleep(left)
            # The Human may be signing in at its window.
            is_held = any(self._is_paused(slug) for slug, (profile, _) in self._tabs.items() if profile == name)
            since = 0 if is_held or name in self._users else self._clock.now().timestamp() - self._used.get(name, 0)
            left = IDLE_SECONDS - since
        instance.stop("The browser was idle, so it was stopped and its tabs were closed. Sign-ins are kept.")

    async def _download_place(self, slug: Slug, name: str) -> Path:
        if self._db.read(store.LAUNCH.get).place != store.LOCAL:
            raise Refusal("not-actionable", "A download was dropped: a browser in a container cannot pass files out.")
        return await asyncio.to_thread(self._downloads.place_for, slug, name)

    def _is_paused(self, slug: Slug) -> bool:
        return self._db.read(gui.is_paused_for, "browser", slug)

    def _check_again(self, _: WebSettingsChanged) -> None:
        """A connection that is kept alive may lead to a host that is no longer allowed."""
        for instance in self._running.values():
            instance.proxy.hang_up()

    def _changed(self) -> None:
        self._events.publish(HandChanged("browser"))
