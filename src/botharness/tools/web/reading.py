"""Turns a download into text, and says what to do when its text is made by JavaScript."""

import asyncio
import re

from botharness.bots.identity.store import Slug
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.text import shorten
from botharness.engine.files import decoding, documents
from botharness.engine.sessions.toolbox import ToolCall, spec_of
from botharness.tools.gui import store as devices
from botharness.tools.web.fetching import Download
from botharness.tools.web.transfer import MAX_BYTES

_HTML = ("text/html", "application/xhtml+xml")
#: With no charset, these are as their author saved them.
_FILES = ("text/plain", "text/csv", "text/tab-separated-values")
_TEXT = re.compile(r"text/.+|application/(.+[+-])?(json|ndjson|xml|javascript|yaml|toml)")
#: A page that has a script and less text than this is a shell, such as a title and "Loading…".
_SHELL_CHARACTERS = 200
_SCRIPT = re.compile(rb"<script\b", re.IGNORECASE)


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


def advice(call: ToolCall, db: Database, download: Download, text: str) -> str:
    """A line for the top of the result. The Browser has sign-ins and its own approval, so it is never used unasked."""
    if (
        len(text) >= _SHELL_CHARACTERS
        or "html" not in download.content_type.lower()
        or not _SCRIPT.search(download.body)
    ):
        return ""
    if "browser_open" in call.toolbox.tools and db.read(devices.has_access, Slug(call.session.owner), "browser"):
        call.declare(spec_of(call.toolbox.tools["browser_open"]))
        return "[This page seems to need JavaScript. Read it with browser_open.]\n"
    return (
        "[This page seems to need JavaScript. To have it read, the Human can turn on the Browser in your settings.]\n"
    )


def _decode(download: Download) -> str:
    if download.content_type.strip().lower() in _FILES:
        decoded = decoding.decode(download.body, "That")
        return f"{decoded.doubt}{decoded.text.removeprefix(decoding.BOM)}"
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(download.content_type, download.body)[1]
