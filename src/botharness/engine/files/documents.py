"""Documents and web pages as text, and pictures at a size that a model can take.

Such files come from strangers and their parsers are large, so each is parsed in a short-lived child process.
"""

import asyncio
import sys
from asyncio.subprocess import DEVNULL, PIPE
from contextlib import suppress
from pathlib import PurePath

from botharness.core.errors import Refusal
from botharness.engine.files import converters
from botharness.models.interface import Image

MAX_DOCUMENT_BYTES = 100 * 1024 * 1024

_KINDS = {".pdf": "pdf", ".docx": "word", ".docm": "word"} | dict.fromkeys(
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"
)
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".tif", ".tiff", ".avif")


def is_document(name: str) -> bool:
    return PurePath(name).suffix.lower() in _KINDS


def is_picture(name: str) -> bool:
    return PurePath(name).suffix.lower() in _PICTURES


async def text_of(name: str, content: bytes) -> str | None:
    """The text of a PDF, Word or Excel file, and None for any other."""
    suffix = PurePath(name).suffix.lower()
    if suffix == ".doc":
        raise Refusal("unreadable-document", f"{name} is in Word's old format. Have it saved as .docx or PDF.")
    return (await _convert(_KINDS[suffix], name, content)).decode() if suffix in _KINDS else None


async def markdown_of(url: str, html: str) -> str:
    """A page's content, without the site around it."""
    return (await _convert("page", "The page", f"{url}\n{html}".encode())).decode()


async def picture_of(name: str, content: bytes) -> Image:
    """Upright, without its metadata, and scaled down: the Session log keeps it for good."""
    scaled = await _convert("picture", name, content)
    return Image("image/png" if scaled.startswith(b"\x89PNG") else "image/jpeg", scaled)


async def _convert(kind: str, name: str, content: bytes) -> bytes:
    """Cancelling it ends the child."""
    if len(content) > MAX_DOCUMENT_BYTES:
        raise Refusal("too-large", f"{name} is over the limit of 100 MiB.")
    # -I keeps the working directory, where a Bot may have written, off the import path.
    command = (sys.executable, "-I", "-m", converters.__name__, kind)
    child = await asyncio.create_subprocess_exec(*command, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env={})
    try:
        async with asyncio.timeout(converters.MAX_SECONDS):
            output, _ = await child.communicate(content)
    except TimeoutError as error:
        raise Refusal("too-large", f"{name} took over {converters.MAX_SECONDS} seconds to read.") from error
    finally:
        if child.returncode is None:
            with suppress(ProcessLookupError):
                child.kill()
            await child.wait()
    if child.returncode == 0:
        return output
    cause = output.decode() if child.returncode == converters.REFUSED else "is damaged, or too large to read."
    raise Refusal("unreadable-document", f"{name} {cause}")
