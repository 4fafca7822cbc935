"""A picture of a screen, made fit for a model: as a JPEG, and as lines of text."""

import asyncio
import io
import itertools
import os
import shutil
from collections.abc import Iterator
from typing import NamedTuple

from PIL import Image, ImageChops, ImageOps

from botharness.core.errors import Refusal
from botharness.tools.computer.desktop import Point
from botharness.tools.computer.enclosure import spawned

#: Text of an ordinary size is read well only when it is this many times as large as the Bot sees it.
_ENLARGEMENT = 2
#: A wider gap between two words, in heights of a letter, parts two labels.
_GAP = 1.2
_CARET_PIXELS = 600


class Line(NamedTuple):
    text: str
    middle: Point


class _Word(NamedTuple):
    left: int
    top: int
    width: int
    height: int
    text: str


def jpeg(picture: Image.Image, size: tuple[int, int]) -> bytes:
    picture.resize(size, Image.Resampling.LANCZOS).save(file := io.BytesIO(), "JPEG", quality=80)
    return file.getvalue()


def is_alike(one: Image.Image, other: Image.Image) -> bool:
    """But for a blinking caret."""
    if one.size != other.size:
        return False
    left, top, right, bottom = ImageChops.difference(one, other).getbbox() or (0, 0, 0, 0)
    return (right - left) * (bottom - top) <= _CARET_PIXELS


async def read(picture: Image.Image, size: tuple[int, int], languages: str) -> list[Line] | None:
    """None if Tesseract is not installed."""
    if not (program := shutil.which("tesseract")):
        return None
    page = await asyncio.to_thread(_page, picture, size)
    argv = [program, "stdin", "stdout", "-l", languages, "--psm", "11", "--dpi", "192", "-c", "tessedit_create_tsv=1"]
    kept = {name: os.environ[name] for name in ("TESSDATA_PREFIX",) if name in os.environ}
    async with spawned(argv, {"OMP_THREAD_LIMIT": "1", **kept}) as child:
        child.stdin.write(page)
        child.stdin.close()
        try:
            table = await child.stdout.read()
        except asyncio.CancelledError:
            child.process.kill()
            raise
        if await child.process.wait():
            raise Refusal("computer-failed", f"Tesseract could not read the screen: {await child.complaint()}")
    return list(_lines(table.decode(errors="replace")))


def _page(picture: Image.Image, size: tuple[int, int]) -> bytes:
    large = ImageOps.grayscale(picture).resize(
        (size[0] * _ENLARGEMENT, size[1] * _ENLARGEMENT), Image.Resampling.BICUBIC
    )
    large.save(file := io.BytesIO(), "PPM")
    return file.getvalue()


def _lines(table: str) -> Iterator[Line]:
    rows = (row for row in (line.split("\t") for line in table.splitlines()[1:]) if len(row) == 12 and row[11].strip())
    for _, group in itertools.groupby(rows, key=lambda row: row[2:5]):
        label: list[_Word] = []
        for row in group:
            word = _Word(int(row[6]), int(row[7]), int(row[8]), int(row[9]), row[11])
            if label and word.left - label[-1].left - label[-1].width > _GAP * max(word.height, label[-1].height):
                yield _line(label)
                label = []
            label.append(word)
        yield _line(label)


def _line(words: list[_Word]) -> Line:
    first, last = words[0], words[-1]
    x, y = (first.left + last.left + last.width) // 2, first.top + first.height // 2
    return Line(" ".join(word.text for word in words), Point(x // _ENLARGEMENT, y // _ENLARGEMENT))
