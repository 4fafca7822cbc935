"""A managed tab in the live viewer. Imported only when a browser is running."""

import asyncio
from base64 import b64decode
from collections.abc import AsyncGenerator, Callable
from contextlib import AbstractContextManager, suppress
from typing import Any, assert_never

from playwright.async_api import Error

from botharness.core.errors import Refusal
from botharness.tools.browser import input as keys
from botharness.tools.browser.chromium import VIEWPORT
from botharness.tools.browser.managed_tab import ManagedTab
from botharness.tools.gui.device import Gesture, Key, Pointer, Screen, Text, Wheel
from botharness.tools.gui.keys import Chord

_KINDS = {"move": "mouseMoved", "down": "mousePressed", "up": "mouseReleased"}
_LEAST_SECONDS_APART = 0.05


class TabScreen(Screen):
    def __init__(self, tab: ManagedTab, keep_running: Callable[[], AbstractContextManager[None]]) -> None:
        self._tab = tab
        self._keep_running = keep_running
        self._held = "none"

    async def frames(self) -> AsyncGenerator[bytes]:
        page = self._tab.page
        pictures: asyncio.Queue[Any] = asyncio.Queue()

        def end(_: object) -> None:
            pictures.put_nowait(None)

        page.on("close", end)
        session = None
        try:
            with self._keep_running(), suppress(Error):
                session = await page.context.new_cdp_session(page)
                session.on("Page.screencastFrame", lambda frame: pictures.put_nowait(frame))
                await session.send("Page.startScreencast", {"format": "jpeg", "quality": 70})
                while frame := await pictures.get():
                    if pictures.empty():
                        yield b64decode(frame["data"])
                        await asyncio.sleep(_LEAST_SECONDS_APART)
                    await session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})
        finally:
            page.remove_listener("close", end)
            if session:
                with suppress(Error):
                    await session.detach()
        raise Refusal("tab-closed", "The tab was closed.")

    async def perform(self, gesture: Gesture) -> None:
        tab = self._tab
        match gesture:
            case Pointer("move", x, y):
                await keys.mouse(tab, "mouseMoved", *_pixels(x, y), button=self._held)
            case Pointer(action, x, y, button, clicks):
                self._held = button if action == "down" else "none"
                await keys.mouse(tab, _KINDS[action], *_pixels(x, y), button=button, clickCount=clicks)
            case Wheel(x, y, dx, dy):
                await keys.mouse(tab, "mouseWheel", *_pixels(x, y), deltaX=dx, deltaY=dy)
            case Key(key):
                await keys.press(tab, Chord.parse(key))
            case Text(text) if len(text) == 1 and text.isascii() and text.isprintable():
                await keys.press(tab, Chord.parse(text))  # Boxes for one-time codes listen for keys.
            case Text(text):
                await tab.send("Input.insertText", text=text)
            case _:
                assert_never(gesture)


def _pixels(x: float, y: float) -> tuple[float, float]:
    return x * VIEWPORT["width"], y * VIEWPORT["height"]
