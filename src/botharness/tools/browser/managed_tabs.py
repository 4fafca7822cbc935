"""One Bot's tabs in the managed browser, and what their pages do unasked: pop-ups, dialogs and downloads."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any

from playwright.async_api import BrowserContext, Dialog, Download, Error, Page

from botharness.chat.attachments.intake import MAX_BYTES
from botharness.core.errors import Refusal
from botharness.core.tasks import Tasks
from botharness.core.text import one_line, shorten
from botharness.tools.browser.chromium import VIEWPORT
from botharness.tools.browser.managed_tab import ManagedTab
from botharness.tools.browser.rules import Rules
from botharness.tools.browser.tab import Closed, Tab, Tabs

MOST_TABS = 20
_ARRIVAL_SECONDS = 5
_MOST_NOTES = 20


class ManagedTabs(Tabs):
    def __init__(
        self,
        rules: Rules,
        *,
        browser: Callable[[], Awaitable[BrowserContext]],
        download_place: Callable[[str], Awaitable[Path]],
        is_paused: Callable[[], bool],
        changed: Callable[[], None],
    ) -> None:
        self.open: list[ManagedTab] = []
        self.notes = []
        self._rules = rules
        self._browser = browser
        self._download_place = download_place
        self._is_paused = is_paused
        self._changed = changed
        self._numbers = count(1)
        #: Pop-ups and downloads that have begun, and not yet arrived.
        self._awaited = 0
        self._downloading = 0
        self._adopting = Tasks()

    async def all(self) -> Sequence[ManagedTab]:
        return self.open

    async def create(self) -> ManagedTab:
        if len(self.open) >= MOST_TABS:
            raise Refusal("too-many-tabs", "{limit} tabs are open. Close one first.", limit=MOST_TABS)
        # Seen through even if the call is cut off, or the page would stay open and belong to nobody.
        return await asyncio.shield(self._adopting.spawn(self._create()))

    def select(self, tab: Tab) -> None:
        super().select(tab)
        self._changed()

    async def arrivals(self) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(_ARRIVAL_SECONDS):
                while self._awaited > 0 or self._downloading:  # noqa: ASYNC110 (two counts, for a moment)
                    await asyncio.sleep(0.02)
        self._awaited = 0
        if self._downloading:
            self._note("A download is still running. A later result will say where it is.")

    async def stop_waiting(self) -> None:
        if tab := await self.find(self.current_id):
            with suppress(Refusal, TimeoutError):
                async with asyncio.timeout(1):
                    await tab.send("Page.stopLoading")

    async def close_all(self) -> None:
        await self._adopting.wait()
        await asyncio.gather(*(tab.close() for tab in self.open))

    def lose_all(self, why: str) -> None:
        if self.open:
            self._note(why)
        for tab in list(self.open):
            self._closed(tab)

    async def _create(self) -> ManagedTab:
        try:
            return await self._adopt(await (await self._browser()).new_page())
        except Error as error:
            raise Closed from error

    async def _adopt(self, page: Page) -> ManagedTab:
        session = await page.context.new_cdp_session(page)
        frame_id = (await session.send("Target.getTargetInfo"))["targetInfo"]["targetId"]
        tab = ManagedTab(str(next(self._numbers)), page, session, frame_id, self._rules)
        page.on("close", lambda _: self._closed(tab))
        page.on("crash", lambda _: self._crashed(tab))
        page.on("popup", self._popped_up)
        page.on("dialog", lambda dialog: self._asked(tab, dialog))
        page.on("download", self._download)
        page.on("load", lambda _: self._moved(tab))
        page.on("framenavigated", lambda frame: None if frame.parent_frame else self._moved(tab))
        session.on("Page.windowOpen", self._expect)
        session.on("Page.downloadWillBegin", self._expect)
        session.on("Page.downloadProgress", lambda progress: self._limit(tab, progress))
        await session.send("Page.enable")
        if page.viewport_size != VIEWPORT:
            await page.set_viewport_size(VIEWPORT)
        self.open.append(tab)
        self.current_id = tab.id
        self._changed()
        return tab

    def _expect(self, _: object) -> None:
        self._awaited += 1

    async def _popped_up(self, page: Page) -> None:
        with suppress(Error):
            if len(self.open) >= MOST_TABS:
                await page.close()
            else:
                tab = await self._adopt(page)
                self._note(f"The page opened tab {tab.id}, which is now the current one.")
                await self._moved(tab)
        self._awaited -= 1

    async def _moved(self, tab: ManagedTab) -> None:
        with suppress(Error):
            title = await tab.page.title()
            if (tab.url, tab.title) != (tab.page.url, title):
                tab.url, tab.title = tab.page.url, title
                self._changed()

    def _closed(self, tab: ManagedTab) -> None:
        tab.mark_closed()
        if tab in self.open:
            self.open.remove(tab)
            if self.current_id == tab.id and self.open:
                self.current_id = self.open[-1].id
                self._note(f"Tab {tab.id} has closed. Tab {self.current_id} is now the current one.")
            self._changed()

    async def _crashed(self, tab: ManagedTab) -> None:
        self._note(f"Tab {tab.id} crashed.")
        self._closed(tab)
        await tab.close()

    async def _asked(self, tab: ManagedTab, dialog: Dialog) -> None:
        tab.dialog = dialog
        if self._is_paused() and dialog.type != "beforeunload":
            self._changed()
            return
        accept = dialog.type in ("alert", "beforeunload") or tab.accepts_dialogs
        outcome = "accepted" if accept else "dismissed (to accept it, click again with accept_dialog)"
        self._note(f"A dialog was {outcome}. It said: {shorten(one_line(dialog.message), 300)}")
        await tab.answer_dialog(accept=accept)

    async def _download(self, download: Download) -> None:
        self._downloading += 1
        self._awaited -= 1
        try:
            place = await self._download_place(download.suggested_filename)
            await download.save_as(place)
            await download.delete()
            if (size := (await asyncio.to_thread(place.stat)).st_size) > MAX_BYTES:
                await asyncio.to_thread(place.unlink)
                raise OSError
            self._note(f"Downloaded to {place} ({size:,} bytes).")
        except Refusal as refusal:
            self._note(refusal.message)
            with suppress(Error):
                await download.cancel()
        except (Error, OSError):
            self._note("A download failed, or was over the limit of 100 MiB.")
        finally:
            self._downloading -= 1

    async def _limit(self, tab: ManagedTab, progress: Any) -> None:
        if max(progress["receivedBytes"], progress["totalBytes"]) > MAX_BYTES:
            with suppress(Refusal):
                await tab.send("Browser.cancelDownload", guid=progress["guid"])

    def _note(self, text: str) -> None:
        self.notes = [*(note for note in self.notes[1 - _MOST_NOTES :] if note != text), text]
