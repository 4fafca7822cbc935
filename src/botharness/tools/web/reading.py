"""Turns a download into text."""

import asyncio
import re

from botharness.core.errors import Refusal
from botharness.core.text import shorten
from botharness.engine.files import documents
from botharness.tools.web.fetching import Download
from botharness.tools.web.transfer import MAX_BYTES

_HTML = ("text/html", "application/xhtml+xml")
_TEXT = re.compile(r"text/.+|application/(.+[+-])?(json|ndjson|xml|javascript|yaml|toml)")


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
    return text.strip() or "[There is no text. The page may need JavaScript.]"


def _decode(download: Download) -> str:
    from w3lib.encoding import html_to_unicode

    return html_to_unicode(download.content_type, download.body)[1]
