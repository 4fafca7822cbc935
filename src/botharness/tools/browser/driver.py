"""What a Bot does to a page, the same in the managed browser and in the Human's own."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from operator import itemgetter
from typing import Any

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.tools.browser import input as keys
from botharness.tools.browser.reading import Observer, Snapshot, require_allowed
from botharness.tools.browser.tab import Closed, Document, Replaced, Tab, Tabs, Upload
from botharness.tools.gui.guard import Use
from botharness.tools.gui.keys import Chord

SETTLE_SECONDS = 15
_POLL_SECONDS = 0.05
#: Some pages never stop changing, so a loaded one gets only this many polls to be still.
_MOST_RESTLESS_POLLS = 20
_UNSETTLED = f"The page did not finish loading in {SETTLE_SECONDS} s. The action may have happened: observe first."


class Driver:
    """Serves one call. Waiting is cut short by Pause; a click or a key that has been sent is seen through."""

    def __init__(self, tabs: Tabs, observer: Observer, use: Use, clock: Clock) -> None:
        self.tabs = tabs
        self.use = use
        self._observer = observer
        self._clock = clock

    async def current(self) -> Tab:
        if tab := await self.tabs.find(self.tabs.current_id):
            return tab
        why, self.tabs.notes = " ".join(self.tabs.notes), []
        raise Refusal("no-tab", f"{why} You have no current tab. Use browser_open, or browser_tabs.".strip())

    async def observe(self, *, on_screen: bool, urls: bool = False) -> Snapshot:
        async with self.use.interruptible():
            while True:
                with suppress(Replaced):
                    return await self._observer.observe(await self.current(), on_screen=on_screen, urls=urls)
                await asyncio.sleep(_POLL_SECONDS)

    async def open(self, url: str, *, new_tab: bool) -> None:
        tab = await self.tabs.find(self.tabs.current_id)
        if new_tab or not tab or not tab.is_own:
            async with self.use.interruptible():
                tab = await self.tabs.create()
        self.tabs.select(tab)
        await self._settle(tab, url)

    async def click(self, target: int | tuple[int, int], *, clicks: int, accept_dialog: bool) -> None:
        """At a ref, or at a pixel of a screenshot."""
        tab = await self._observed()
        if isinstance(target, int):
            x, y = await self._point(target)
        else:
            x, y = itemgetter("x", "y")(await self._run(tab, "pointAt", *target))
        tab.accepts_dialogs = accept_dialog
        try:
            with suppress(Closed):  # It may close its own tab, as the last button of a sign-in pop-up does.
                await keys.click(tab, x, y, clicks)
            await self._settle(tab)
        finally:
            tab.accepts_dialogs = False

    async def type(self, ref: int, text: str, *, submit: bool) -> None:
        tab = await self._observed()
        if not (await self._ask(ref, "prepareTyping", text)).get("done"):
            await (tab.send("Input.insertText", text=text) if text else keys.press(tab, Chord((), "delete")))
        if submit:
            self.use.check()
            with suppress(Closed):
                await keys.press(tab, Chord((), "enter"))
        await self._settle(tab)

    async def press(self, chord: Chord, ref: int | None) -> None:
        tab = await self._observed()
        if ref is not None:
            await self._ask(ref, "focus")
        with suppress(Closed):
            await keys.press(tab, chord)
        await self._settle(tab)

    async def scroll(self, direction: str, ref: int | None) -> None:
        tab = await self._observed()
        scrolled = await (
            self._run(tab, "scroll", None, direction) if ref is None else self._ask(ref, "scroll", direction)
        )
        if not scrolled["moved"]:
            self.tabs.notes.append("It scrolls no further that way.")
        await self._settle(tab)

    async def upload(self, ref: int, files: Sequence[Upload]) -> None:
        tab = await self._observed()

        async def opening() -> None:
            if not (await self._ask(ref, "openChooser"))["done"]:
                await keys.click(tab, *await self._point(ref))

        await tab.choose_files(opening, files)
        await self._settle(tab)

    async def wait(self, text: str, seconds: float) -> None:
        try:
            async with deadline(self._clock, seconds), self.use.interruptible():
                while True:
                    if text and text.casefold() in (await self.observe(on_screen=False)).text.casefold():
                        return
                    await asyncio.sleep(5 * _POLL_SECONDS)
        except TimeoutError as error:
            if text:
                raise Refusal("timeout", f"That text did not appear in {seconds:g} s.") from error

    async def screenshot(self) -> str:
        """A JPEG in base 64."""
        async with self.use.interruptible():
            tab = await self.current()
            await require_allowed(tab, before := await tab.run("status"))
            picture: str = (await tab.send("Page.captureScreenshot", format="jpeg", quality=70))["data"]
            if (await tab.run("status"))["document"] != before["document"]:
                raise Replaced
            return picture

    async def _observed(self) -> Tab:
        async with self.use.interruptible():
            tab = await self.current()
            await self._observer.require_observed(tab)
            return tab

    async def _ask(self, ref: int, name: str, *values: object) -> Any:
        return await self._run(self._observer.frame_of(ref).document, name, ref, *values)

    async def _run(self, document: Document, name: str, *values: object) -> Any:
        self.use.check()
        answer = await document.run(name, *values)
        if "refusal" in answer:
            raise Refusal(answer["refusal"], answer["message"])
        self.use.check()
        return answer

    async def _point(self, ref: int) -> tuple[float, float]:
        holders = list(self._observer.frame_of(ref).outward())
        for document, frame_ref in holders:
            await self._run(document, "reveal", frame_ref)
        point = await self._ask(ref, "pointOf")
        for document, frame_ref in holders:
            point = await self._run(document, "throughFrame", frame_ref, point["x"], point["y"])
        return point["x"], point["y"]

    async def _settle(self, tab: Tab, url: str | None = None) -> None:
        try:
            async with deadline(self._clock, SETTLE_SECONDS), self.use.interruptible():
                if url:
                    await tab.send("Page.navigate", url=url)
                with suppress(Closed):
                    await _until_still(tab)
                await self.tabs.arrivals()
                if (opened := await self.current()).id != tab.id:
                    await _until_still(opened)
        except TimeoutError as error:
            await self.tabs.stop_waiting()
            raise Refusal("page-unsettled", _UNSETTLED) from error


async def _until_still(tab: Tab) -> None:
    """Until two samples in a row find the same document loaded. The browser answers none during a navigation."""
    last, restless = None, 0
    while True:
        status = None
        with suppress(Replaced):
            status = await tab.run("status")
        if status and last and last["loaded"] and status["document"] == last["document"]:
            restless += 1
            if status["changes"] == last["changes"] or restless > _MOST_RESTLESS_POLLS:
                return
        last = status
        await asyncio.sleep(_POLL_SECONDS)
