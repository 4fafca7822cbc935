"""Turns a download into text, with the Browser's help when its text is made by JavaScript."""

import asyncio
import re
from abc import ABC, abstractmethod

from yarl import URL

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.core.text import shorten
from botharness.engine.files import decoding, documents
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.toolbox import ToolCall, spec_of
from botharness.tools.gui import store as devices
from botharness.tools.web.fetching import Download
from botharness.tools.web.transfer import MAX_BYTES

_HTML = ("text/html", "application/xhtml+xml")
#: With no charset, these are as their author saved them.
_FILES = ("text/plain", "text/csv", "text/tab-separated-values")
_TEXT = lazy_regex(r"text/.+|application/(.+[+-])?(json|ndjson|xml|javascript|yaml|toml)")
#: A page that has a script and less text than this is a shell, such as a title and "Loading…".
_SHELL_CHARACTERS = 200
_SCRIPT = lazy_regex(rb"<script\b", re.IGNORECASE)
_NO_BROWSER = (
    "[This page seems to need JavaScript. To have it read, the Human can turn on the Browser in your settings.]\n"
)


class Renderer(ABC):
    @abstractmethod
    async def render(self, session: Session, url: URL) -> str | None:
        """The page's HTML once its JavaScript has run, signed in to nothing. None if that cannot be done now."""


async def text_of(download: Download) -> str:
    media_type = download.content_type.partition(";")[0].strip().lower()
    if media_type == "application/pdf" and download.whole:
        return await documents.text_of("download.pdf", download.body)
    if not _TEXT.fullmatch(media_type):
        what = shorten(media_type, 80) + ("" if download.whole else f" of over {MAX_BYTES >> 20} MiB")
        raise Refusal("not-text", f"That is {what}, which web_fetch cannot read. Download it with bash instead.")
    text = await asyncio.to_thread(_decode, download)
    if media_type in _HTML:
        text = await documents.markdown_of(str(download.url), text)
    return text.strip() or "[There is no text.]"


def needs_javascript(download: Download, text: str) -> bool:
    is_html = "html" in download.content_type.lower()
    return is_html and len(text) < _SHELL_CHARACTERS and bool(_SCRIPT.search(download.body))


async def with_javascript(
    call: ToolCall, db: Database, renderer: Renderer | None, url: URL, text: str
) -> tuple[str, str]:
    """A line of advice for the top of the result, or none, and the best text that can be had without asking."""
    if "browser_open" not in call.toolbox.tools or not db.read(devices.has_access, Slug(call.session.owner), "browser"):
        return _NO_BROWSER, text
    if renderer and (html := await renderer.render(call.session, url)):
        text = max((await documents.markdown_of(str(url), html)).strip(), text, key=len)
        if len(text) >= _SHELL_CHARACTERS:
            return "", text
    call.declare(spec_of(call.toolbox.tools["browser_open"]))
    return (
        "[This page seems to need JavaScript or a sign-in. If its text is missing, read it with browser_open.]\n",
        text,
    )


def _decode(download: Download) -> str:
    if download.content_type.strip().lower() in _FILES:
        decoded = decoding.decode(download.body, "That")
        return f"{decoded.doubt}{decoded.text.removeprefix(decoding.BOM)}"
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(download.content_type, download.body)[1]
