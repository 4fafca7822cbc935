"""Runs a page's JavaScript for `web_fetch`, in a window of the managed browser that has no sign-ins."""

import asyncio
from contextlib import suppress
from typing import TYPE_CHECKING

from yarl import URL

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.engine.sessions.store import Session
from botharness.tools.browser import store
from botharness.tools.browser.managed import ManagedBrowsers
from botharness.tools.gui import audit
from botharness.tools.gui import store as gui
from botharness.tools.web.reading import Renderer
from botharness.tools.web.transfer import MAX_BYTES, SECONDS

if TYPE_CHECKING:
    from playwright.async_api import Browser

#: Some pages never stop making requests.
_MILLISECONDS_TO_SETTLE = 5000


class SignedOutRenderer(Renderer):
    def __init__(self, db: Database, managed: ManagedBrowsers) -> None:
        self._db = db
        self._managed = managed

    async def render(self, session: Session, url: URL) -> str | None:
        slug, html = Slug(session.owner), None
        if self._db.read(store.choice_of, slug).target != "managed" or self._db.read(
            gui.is_paused_for, "browser", slug
        ):
            return None
        with suppress(Refusal, TimeoutError), self._managed.in_use(slug):
            if browser := await self._managed.browser_of(slug):
                html = await _html_of(browser, url)
        entry = ("web_fetch", str(url.with_query(None)), "ok" if html else "browser-failed", session.id)
        await self._db.write(audit.add, slug, "browser", *entry)
        return html


async def _html_of(browser: "Browser", url: URL) -> str | None:
    from playwright.async_api import Error

    with suppress(Error):
        async with await browser.new_context(accept_downloads=False) as context, asyncio.timeout(SECONDS):
            page = await context.new_page()
            await page.goto(str(url), wait_until="domcontentloaded")
            with suppress(Error):
                await page.wait_for_load_state("networkidle", timeout=_MILLISECONDS_TO_SETTLE)
            return str(await page.evaluate(f"document.documentElement.outerHTML.slice(0, {MAX_BYTES})"))
    return None
