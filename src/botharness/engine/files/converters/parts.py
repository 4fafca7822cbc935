"""What each reader yields: whole lines of text, and pictures among them."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from PIL.Image import Image

ENCRYPTED = "is protected by a password. Ask for a copy without one."


class Unreadable(Exception):
    """Holds the rest of a sentence that begins with the file's name."""


class Figure(NamedTuple):
    """It takes one line of the text, so `read` pages through pictures as it does through lines."""

    label: str
    draw: Callable[[], "Image"]
    #: A scan is the content itself, a chart adds to the text, and a logo is rarely worth its tokens.
    shown: Literal["always", "if there is room", "if asked for"] = "if there is room"


Part: TypeAlias = str | Figure
Parts: TypeAlias = Iterator[Part]


def row(cells: Iterable[str]) -> str:
    return " | ".join(" ".join(cell.split()) for cell in cells) + "\n"


def remark(kind: str, author: str | None, text: str) -> str:
    return f"[{kind}{f' by {author}' if author and author.strip() else ''}: {' '.join(text.split())}]"


def styled(text: str, *, is_raised: bool = False, is_struck: bool = False, is_hidden: bool = False) -> str:
    """With the formatting that changes what words mean. Unmarked, a million written as a power would read as 106."""
    if not text.strip():
        return text
    text = f"^({text})" if is_raised and any(map(str.isdigit, text)) else text
    return remark("Struck out" if is_struck else "Hidden", None, text) if is_struck or is_hidden else text


def link(text: str, address: str) -> str:
    return text if text == address.removeprefix("mailto:") else f"[{text}]({address})"


def some(names: Iterable[str], most: int = 40) -> str:
    rest = iter(names)
    first, more = ", ".join(islice(rest, most)), sum(1 for _ in rest)
    return f"{first} and {more} more" if more else first
