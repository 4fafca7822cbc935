"""One connection from the extension, and the tabs that it shares."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from typing import Any, Literal

import msgspec
from aiohttp import web

from botharness.core.errors import Refusal
from botharness.core.ids import new_id
from botharness.core.records import Record
from botharness.tools.browser.rules import HOST_APP, Rules
from botharness.tools.browser.tab import Closed, Replaced, Tab, Tabs

Level = Literal["read", "control", "profile"]

ENDED = Refusal(
    "not-shared",
    "It is no longer shared: the page changed, or the Human took it back. An action under way may have happened.",
)
_READ_ONLY = Refusal("not-shared", "This tab is lent for reading only. You can use browser_observe.")
_ONE_PAGE = Refusal("not-shared", "Only this one page is shared. You can observe, click, type, press keys and scroll.")
_GONE = ("No tab with", "not shared", "Detached while", "is not attached")


class _Listed(Record, frozen=True):
    id: int
    url: str
    title: str


class Link:
    def __init__(self, socket: web.WebSocketResponse, level: Level) -> None:
        self.id = new_id()
        self.level = level
        #: Of a single shared tab.
        self.url = self.title = ""
        #: Bots take turns in the Human's browser.
        self.turn = asyncio.Lock()
        self.is_open = True
        self._socket = socket
        self._numbers = count(1)
        self._waiting: dict[int, asyncio.Future[Any]] = {}

    async def ask(self, name: str, *values: object) -> Any:
        number, answer = next(self._numbers), asyncio.Future[Any]()
        self._waiting[number] = answer
        try:
            if not self.is_open:
                raise ENDED
            await self._socket.send_json({"type": "command", "id": number, "name": name, "values": values})
            return await answer
        except ConnectionError as error:
            raise ENDED from error
        finally:
            del self._waiting[number]

    def answered(self, number: int, value: Any, error: str | None) -> None:
        if not (answer := self._waiting.get(number)) or answer.done():
            return
        if error is None:
            answer.set_result(value)
        elif any(sign in error for sign in _GONE):
            answer.set_exception(Closed() if self.level == "profile" else ENDED)
        elif '"code"' in error:  # The debugger's own errors are JSON, and mean that the document went away.
            answer.set_exception(Replaced())
        else:
            answer.set_exception(Refusal("browser-failed", f"The Human's browser refused: {error[:200]}"))

    async def end(self) -> None:
        self.is_open = False
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(ENDED)
        await self._socket.close()


class DailyTab(Tab):
    def __init__(self, link: Link, rules: Rules, listed: _Listed, *, is_own: bool) -> None:
        self.id, self.url, self.title, self.is_own = str(listed.id), listed.url, listed.title, is_own
        self._link, self._rules, self._number = link, rules, listed.id

    async def run(self, name: str, *values: object) -> Any:
        if self._link.level == "read" and name not in ("status", "observe"):
            raise _READ_ONLY
        return await self._link.ask("run", self._number, name, values)

    async def send(self, method: str, **parameters: object) -> Any:
        if self._link.level == "read":
            raise _READ_ONLY
        if self._link.level == "control" and not method.startswith("Input."):
            raise _ONE_PAGE
        return await self._link.ask("send", self._number, method, parameters)

    async def require_allowed(self, url: str) -> None:
        if url.startswith("chrome-error:"):
            raise Refusal("unreachable", "The page did not load.")
        try:
            await self._rules.require_page(url)
        except Refusal as refusal:
            # A single tab is one that the Human picked, on whatever network it is.
            if self._link.level == "profile" or refusal is HOST_APP:
                raise

    async def close(self) -> None:
        await self._link.ask("close", self._number)


class DailyTabs(Tabs):
    def __init__(self, link: Link, rules: Rules) -> None:
        self.link = link
        self.notes = []
        self._rules = rules
        self._own: set[int] = set()

    async def all(self) -> Sequence[Tab]:
        tabs = await self._listed()
        usable = await asyncio.gather(*map(_is_usable, tabs))
        return [tab for tab, shown in zip(tabs, usable, strict=True) if shown]

    async def find(self, tab_id: str | None) -> Tab | None:
        """Its page is checked when it is used."""
        return next((tab for tab in await self._listed() if tab.id == tab_id or self.link.level != "profile"), None)

    async def create(self) -> Tab:
        if self.link.level != "profile":
            raise _READ_ONLY if self.link.level == "read" else _ONE_PAGE
        self._own.add(number := int(await self.link.ask("open")))
        return DailyTab(self.link, self._rules, _Listed(number, "about:blank", ""), is_own=True)

    async def close_own(self) -> None:
        while self._own:
            with suppress(Refusal):
                await self.link.ask("close", self._own.pop())

    async def _listed(self) -> list[DailyTab]:
        listed = msgspec.convert(await self.link.ask("tabs"), list[_Listed])
        return [DailyTab(self.link, self._rules, each, is_own=each.id in self._own) for each in listed]


async def _is_usable(tab: DailyTab) -> bool:
    try:
        await tab.require_allowed(tab.url)
    except Refusal:
        return False
    return True
