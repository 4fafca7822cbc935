"""What the Host asks of a converter, on its command line, and what it gets on standard output."""

from typing import Literal

import msgspec

MAX_SECONDS = 30
#: The exit status when standard output holds the rest of a sentence that begins with the file's name.
REFUSED = 3
#: Before the number of the line that stands for a picture.
HOW_TO_SEE = "To see it, read with offset="


class Window(msgspec.Struct, frozen=True):
    """The lines that a model is about to be shown. Only their pictures are drawn."""

    pictures: int = 0
    first_line: int = 1
    lines: int | None = None
    characters: int = 24_000


class Job(msgspec.Struct, frozen=True):
    #: A `page` has its URL on its first line. A `preview` is a whole picture, for a browser.
    kind: Literal["file", "page", "preview"]
    suffix: str = ""
    window: Window = Window()


class Converted(msgspec.Struct, frozen=True):
    #: All of it, whatever the window.
    text: str
    pictures: list[bytes] = []
    #: How many lines to show, if the window ends early at a picture that did not fit.
    lines: int | None = None
