"""One running browser, through Playwright. Imported only when one is started."""

import asyncio
import os
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from pathlib import Path

import msgspec
from playwright.async_api import BrowserContext, Error, Playwright, ViewportSize, async_playwright

from botharness.core.errors import Refusal
from botharness.core.files import write_atomically
from botharness.core.sentences import Sentence
from botharness.core.text import shorten
from botharness.tools.browser.places import PREFERENCES, Place, find_program, switches

VIEWPORT: ViewportSize = {"width": 1280, "height": 800}
#: The browser gets no API key of the Host's.
_VARIABLES = ("PATH", "HOME", "USER", "LANG", "LC_", "TZ", "TMPDIR", "DISPLAY", "WAYLAND_", "XAUTHORITY", "XDG_")
_CLOSE_SECONDS = 10


@asynccontextmanager
async def running(
    folder: Path, place: Place | None, proxy_port: int, environment: Mapping[str, str], *, window: bool
) -> AsyncIterator[BrowserContext]:
    """`folder` is named after the profile, and holds its sign-ins."""
    await asyncio.to_thread(_create, folder)
    async with async_playwright() as playwright:
        try:
            if place:
                browser = await playwright.chromium.connect_over_cdp(await place.start(folder.name, proxy_port))
                context = browser.contexts[0]
            else:
                context = await _launch(playwright, folder, proxy_port, environment, window)
            async with _keeping_sessions(context, folder / "session-cookies.json"):
                yield context
        except Error as error:
            raise Refusal("browser-failed", "The browser did not start: {cause}", cause=_cause(error)) from error
        finally:
            if place:
                await place.stop(folder.name)


def _create(folder: Path) -> None:
    if not folder.exists():
        (folder / "Default").mkdir(parents=True)
        write_atomically(folder / "Default" / "Preferences", PREFERENCES)


async def _launch(
    playwright: Playwright, folder: Path, proxy_port: int, environment: Mapping[str, str], window: bool
) -> BrowserContext:
    return await playwright.chromium.launch_persistent_context(
        folder,
        executable_path=find_program(environment),
        headless=not window,
        args=switches(proxy_port),
        chromium_sandbox=os.geteuid() != 0,  # Chromium refuses to start its sandbox as root.
        env={name: value for name, value in {**os.environ, **environment}.items() if name.startswith(_VARIABLES)},
        viewport=VIEWPORT,
        # Ctrl+C reaches the whole process group, and the Host must be the one to close it, in order.
        handle_sigint=False,
    )


@asynccontextmanager
async def _keeping_sessions(context: BrowserContext, file: Path) -> AsyncIterator[None]:
    """A browser drops session cookies when it quits, so an idle stop would sign the Human out of many sites."""
    with suppress(OSError, msgspec.DecodeError, Error):
        saved = await asyncio.to_thread(file.read_bytes)
        await asyncio.to_thread(file.unlink)
        await context.add_cookies(msgspec.json.decode(saved))
    try:
        yield
    finally:
        with suppress(Exception):  # It may have crashed, and Playwright's own process with it.
            async with asyncio.timeout(_CLOSE_SECONDS):
                cookies = [cookie for cookie in await context.cookies() if cookie.get("expires") == -1]
                await asyncio.to_thread(write_atomically, file, msgspec.json.encode(cookies))
                await context.close()


def _cause(error: Error) -> str:
    if "sandbox" in error.message.lower().replace("--no-sandbox", ""):
        return Sentence("its sandbox does not work here. Install Google Chrome, or allow Chromium user namespaces.")
    if "XServer" in error.message or "Missing X server" in error.message:
        return Sentence("the Host has no screen. Turn off the window in Settings, under Browser.")
    said = [line.partition("[err]")[2] for line in error.message.splitlines() if "[err]" in line]
    return shorten((said[-1] if said else error.message.splitlines()[0]).strip(), 300)
