"""Finds a Bot's tabs in the browser that is its target, and lends them to one call at a time."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial

from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.events import Event, Events
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.toolbox import ToolCall
from botharness.tools.browser import store
from botharness.tools.browser.daily import DailyBrowser
from botharness.tools.browser.driver import Driver
from botharness.tools.browser.link import DailyTabs, Link
from botharness.tools.browser.managed import ManagedBrowsers
from botharness.tools.browser.reading import Observer
from botharness.tools.browser.rules import Rules
from botharness.tools.browser.tab import Tabs
from botharness.tools.gui import store as gui
from botharness.tools.gui.device import Device, Screen, Target
from botharness.tools.gui.guard import DeviceGuard, Kind

CALL_SECONDS = 90

_GUIDANCE = {
    "managed": "For a sign-in or a CAPTCHA, ask the Human to take over in your Browser entry. "
    "Ask before you buy, post or send anything in their name.",
    "tab": "You can use only a page that the Human shares from their own browser. Start with browser_observe.",
    "profile": "This is the Human's own browser. Ask before you buy, post or send anything in their name.",
}
_NOTHING_SHARED = {
    "tab": Sentence("No tab is shared now. The Human can share one from your Browser entry."),
    "profile": Sentence(
        "The Human's browser is not connected. It must be open, and paired in Settings, under Browser."
    ),
}


class _ProfileOrphaned(Event, frozen=True):
    name: str


class Browser(Device, Lifecycle):
    name = "browser"
    shared = False

    def __init__(
        self,
        db: Database,
        events: Events,
        clock: Clock,
        guard: DeviceGuard,
        rules: Rules,
        managed: ManagedBrowsers,
        daily: DailyBrowser,
    ) -> None:
        self._db, self._clock, self._guard, self._rules = db, clock, guard, rules
        self._managed, self._daily = managed, daily
        self._observers: defaultdict[Slug, Observer] = defaultdict(partial(Observer, clock))
        self._turns: defaultdict[Slug, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._daily_tabs: dict[Slug, DailyTabs] = {}
        self._chores = Tasks()
        events.subscribe(BotClosed, lambda event: self._chores.spawn(self.close_tabs(event.slug)))
        events.subscribe(_ProfileOrphaned, lambda event: self._chores.spawn(managed.erase(event.name)))

    async def close(self) -> None:
        await self._chores.wait()

    def guidance(self, db: Reader, slug: Slug) -> str:
        return _GUIDANCE[store.choice_of(db, slug).target]

    def target(self, db: Reader, slug: Slug) -> Target:
        choice = store.choice_of(db, slug)
        if choice.target == "managed":
            key = f"{store.LAUNCH.get(db).place} {choice.profile}"
            return Target(
                key, Sentence("the Browser with the sign-ins of the profile “{profile}”", profile=choice.profile)
            )
        link = self._link(slug, choice.target)
        if pairing := choice.target == "profile" and store.PAIRING.get(db):
            return Target(
                f"paired {pairing.token_hash[:16]}",
                Sentence("your own browser, with all its tabs and sign-ins"),
            )
        if link.level == "read":
            return Target(f"tab {link.id}", Sentence("the tab that you lent for reading"))
        return Target(f"tab {link.id}", Sentence("the tab that you shared"))

    async def screen(self, slug: Slug, view: str) -> Screen:
        tab = self._managed.open_tab(slug, view)
        from botharness.tools.browser.screen import TabScreen

        return TabScreen(tab, partial(self._managed.in_use, slug))

    @asynccontextmanager
    async def driving(self, call: ToolCall, kind: Kind, summary: str, detail: str = "") -> AsyncIterator[Driver]:
        async with self._guard.use(call, self, kind, summary, detail=detail) as use, AsyncExitStack() as held:
            async with use.interruptible():
                await held.enter_async_context(self._turns[use.slug])
                tabs = await self._tabs(use.slug, held)
            try:
                async with deadline(self._clock, CALL_SECONDS):
                    yield Driver(tabs, self._observers[use.slug], use, self._clock)
            except TimeoutError as error:
                await tabs.stop_waiting()
                advice = "An action may have happened. Observe, or close the tab with browser_tabs."
                raise Refusal("timeout", "The page is not responding. {advice}", advice=advice) from error

    async def close_tabs(self, slug: Slug) -> None:
        daily = self._daily_tabs.pop(slug, None)
        await self._managed.close_tabs(slug)
        if daily:
            await daily.close_own()

    async def _tabs(self, slug: Slug, held: AsyncExitStack) -> Tabs:
        if (target := self._db.read(store.choice_of, slug).target) == "managed":
            held.enter_context(self._managed.in_use(slug))
            return await self._managed.tabs_of(slug)
        link = self._link(slug, target)
        await held.enter_async_context(link.turn)
        if slug not in self._daily_tabs or self._daily_tabs[slug].link is not link:
            self._daily_tabs[slug] = DailyTabs(link, self._rules)
        return self._daily_tabs[slug]

    def _link(self, slug: Slug, target: str) -> Link:
        if link := self._daily.links.get(slug if target == "tab" else None):
            return link
        raise Refusal("not-shared", _NOTHING_SHARED[target])


def orphan_profile(tx: Transaction, slug: Slug) -> None:
    """Sign-ins that were this Bot's alone go with it."""
    name = store.choice_of(tx, slug).profile
    gui.forget_pause(tx, "browser", slug)
    if name != store.SHARED_PROFILE and store.users_of(tx, name) == [slug]:
        tx.emit(_ProfileOrphaned(name))
