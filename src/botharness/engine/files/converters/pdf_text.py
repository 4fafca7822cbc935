"""The text of a PDF's page. A PDF has no mark for an exponent or a footnote's number, so their place tells."""

import ctypes
import math
import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from pypdfium2 import raw

from botharness.engine.files.converters.parts import styled

_WORD_WITH_DIGIT = re.compile(r"(?<!\S)[^\s\d]*+\d\S*")
#: These are shares of the font size of the text on the line.
_LOWEST_RISE, _HIGHEST_RISE, _WIDEST_GAP = 0.15, 0.8, 0.15


def text_of(page: Any, letters: Any) -> str:
    text: str = letters.get_text_bounded()
    count = letters.count_chars()
    # Text outside the page's edge, and characters with no code, have an index and are not in the text.
    characters = text if len(text) == count else _shown(page, letters.raw, count)
    if spans := [span for word in _WORD_WITH_DIGIT.finditer(characters) for span in _raised(letters.raw, word)]:
        text = _marked(characters, spans)
    return text.replace("\x02", "-").strip()  # PDFium puts U+0002 for a hyphen at the end of a line.


def _shown(page: Any, letters: Any, count: int) -> str:
    """One character for each index: U+0000 for any that is not on the page."""
    left, bottom, right, top = page.get_bbox()
    x, y, shown = ctypes.c_double(), ctypes.c_double(), []
    for index in range(count):
        raw.FPDFText_GetCharOrigin(letters, index, x, y)
        character = chr(raw.FPDFText_GetUnicode(letters, index))
        is_inside = left - 1 <= x.value <= right and bottom - 1 <= y.value <= top
        shown.append(character if is_inside or character.isspace() else "\0")
    return "".join(shown)


def _marked(characters: str, spans: list[tuple[int, int]]) -> str:
    pieces, done = [], 0
    for start, end in spans:
        space = " " * (characters[end - 1].isspace() and characters[end : end + 1].isalnum())
        pieces += [characters[done:start], styled(characters[start:end].strip(), is_raised=True), space]
        done = end
    text = "".join((*pieces, characters[done:])).replace("\0", "")
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")


def _raised(letters: Any, word: re.Match[str]) -> Iterator[tuple[int, int]]:
    """Each span takes in the line breaks that PDFium puts where the baseline changes."""
    (start, end), text = word.span(), word.string
    lead = text[max(0, start - 3) : start]
    before = start - 1 - (len(lead) - len(lead.rstrip()))
    is_one_piece = raw.FPDFText_CountRects(letters, start, end - start) == 1
    if is_one_piece and (before < 0 or not _touch(letters, start, before)):
        return
    raw.FPDFText_GetMatrix(letters, start, matrix := raw.FS_MATRIX())
    angle, x, y = math.atan2(matrix.b, matrix.a), ctypes.c_double(), ctypes.c_double()
    sine, cosine = math.sin(angle), math.cos(angle)

    def level(index: int) -> float:
        raw.FPDFText_GetCharOrigin(letters, index, x, y)
        return round(y.value * cosine - x.value * sine, 1)

    for height, run in groupby(range(start, end), level):
        first, after = (indexes := [*run])[0], indexes[-1] + 1
        base = before if first == start else first - 1
        if base >= 0 and _stands_above(letters, first, base, height - level(base), largest=1.01):
            goes_on = text.startswith("\r\n", after) and level(after + 2) == level(base)
            yield base + 1, after + 2 * goes_on
        elif after < end and _stands_above(letters, after - 1, after, height - level(after), largest=0.9):
            yield first, after  # A footnote begins with its number.


def _stands_above(letters: Any, index: int, base: int, rise: float, *, largest: float) -> bool:
    if rise <= 0:
        return False
    size = _size(letters, base)
    is_higher = _LOWEST_RISE * size < rise < _HIGHEST_RISE * size
    return is_higher and _size(letters, index) <= largest * size and _touch(letters, index, base)


def _touch(letters: Any, index: int, base: int) -> bool:
    raw.FPDFText_GetLooseCharBox(letters, index, one := raw.FS_RECTF())
    raw.FPDFText_GetLooseCharBox(letters, base, other := raw.FS_RECTF())
    gap = max(one.left - other.right, other.left - one.right, one.bottom - other.top, other.bottom - one.top)
    return bool(gap < _WIDEST_GAP * max(other.right - other.left, other.top - other.bottom))


def _size(letters: Any, index: int) -> float:
    raw.FPDFText_GetMatrix(letters, index, matrix := raw.FS_MATRIX())
    return float(raw.FPDFText_GetFontSize(letters, index)) * math.hypot(matrix.c, matrix.d)
