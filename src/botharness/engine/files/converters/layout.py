"""Joins a reader's parts into one text, and draws the pictures that fall in the window."""

from collections.abc import Iterable

from botharness.engine.files.converters import formats
from botharness.engine.files.converters.parts import Figure, Part, Unreadable
from botharness.engine.files.converters.protocol import HOW_TO_SEE, Converted, Window

_MAX_CHARACTERS = 16_000_000
#: Of the pictures that only add to the text.
_MOST_UNASKED = 3


def laid_out(parts: Iterable[Part], window: Window) -> Converted:
    texts: list[str] = []
    pictures: list[bytes] = []
    lines, number, size = None, 1, 0
    used = 0  # Characters of the window.
    for part in parts:
        if isinstance(part, str):
            text = part.replace("\r\n", "\n").replace("\r", "\n")
        else:
            text = f"[{part.label}: not shown{f'. {HOW_TO_SEE}{number}' * bool(window.pictures)}.]\n"
            place = number - window.first_line
            is_inside = 0 <= place < (lines or window.lines or place + 1) and used + len(text) < window.characters
            if is_inside and len(pictures) < _most(part, window, is_first=place == 0):
                text = f"[{part.label}: {_drawn(part, pictures)}]\n"
            elif is_inside and part.shown == "always" and pictures:
                lines = place
        count = text.count("\n")
        if number + count > window.first_line:
            used += len(text.split("\n", max(0, window.first_line - number))[-1])
        texts.append(text)
        number += count
        if (size := size + len(text)) > _MAX_CHARACTERS:
            raise Unreadable(f"holds over {_MAX_CHARACTERS:,} characters. Process it with a program instead.")
    return Converted("".join(texts).encode(errors="replace").decode(), pictures, lines)


def _most(figure: Figure, window: Window, *, is_first: bool) -> int:
    if figure.shown == "always" or is_first:
        return window.pictures
    return min(window.pictures, _MOST_UNASKED) if figure.shown == "if there is room" else 0


def _drawn(figure: Figure, drawn: list[bytes]) -> str:
    from botharness.engine.files.converters import pictures

    try:
        with formats.explained():
            drawn.append(pictures.for_model(figure.draw()))
    except Unreadable as cause:
        return f"not shown, because it {cause}"
    return f"picture {len(drawn)}."
