"""Documents, mail and web pages as text, and pictures at a size that a model can take.

Such files come from strangers and their parsers are large, so each is parsed in a short-lived child process.
"""

import msgspec

from botharness.core.errors import Refusal
from botharness.core.one_shot import run_module
from botharness.engine.files import converters, kinds
from botharness.engine.files.converters import protocol
from botharness.engine.files.converters.protocol import Converted, Job, Window
from botharness.models.interface import Image

MAX_DOCUMENT_BYTES = 100 * 1024 * 1024

_MOST_PICTURES = 8
#: A picture takes about as much of a model's window as this many characters.
_PICTURE_CHARACTERS = 3000


class Document(msgspec.Struct, frozen=True):
    #: All of it. Each picture has a line that says whether it is shown.
    text: str
    #: Those in the window that was asked for.
    pictures: tuple[Image, ...] = ()
    #: How many lines to show, if the window ends early at a picture that did not fit.
    lines: int | None = None
    #: As in `Decoded`.
    doubt: str = ""


def window_for(room: int, first_line: int = 1, lines: int | None = None) -> Window:
    """For a tool's result of `room` characters."""
    return Window(max(1, min(_MOST_PICTURES, room // _PICTURE_CHARACTERS)), first_line, lines, room)


def has_unseen_pictures(text: str) -> bool:
    return protocol.HOW_TO_SEE in text


async def read(name: str, content: bytes, window: Window) -> Document:
    """Any file, by what it holds. One that cannot be read is refused with what it is."""
    converted = await _convert(Job("file", kinds.suffix_of(name), window), name, content)
    return Document(converted.text, tuple(map(_image, converted.pictures)), converted.lines)


async def text_of(name: str, content: bytes) -> str:
    """Without pictures. For an email's bytes, give a name that ends in `.eml`."""
    return (await read(name, content, Window())).text


async def markdown_of(url: str, html: str) -> str:
    """A page's content, without the site around it."""
    return (await _convert(Job("page"), "The page", f"{url}\n{html}".encode())).text


async def preview_of(name: str, content: bytes) -> Image:
    """A picture in a format and at a size that any browser shows."""
    return _image((await _convert(Job("preview"), name, content)).pictures[0])


def _image(data: bytes) -> Image:
    return Image("image/png" if data.startswith(b"\x89PNG") else "image/jpeg", data)


async def _convert(job: Job, name: str, content: bytes) -> Converted:
    """Cancelling it ends the child."""
    if len(content) > MAX_DOCUMENT_BYTES:
        raise Refusal("too-large", f"{name} is over the limit of 100 MiB.")
    try:
        status, output = await run_module(
            converters.__name__, msgspec.json.encode(job), content=content, seconds=protocol.MAX_SECONDS
        )
    except TimeoutError as error:
        raise Refusal("too-large", f"{name} took over {protocol.MAX_SECONDS} seconds to read.") from error
    if status == 0:
        return msgspec.msgpack.decode(output, type=Converted)
    cause = output.decode() if status == protocol.REFUSED else "is damaged, or too large to read."
    raise Refusal("unreadable-document", f"{name} {cause}")
