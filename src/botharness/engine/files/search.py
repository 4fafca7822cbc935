"""Finding files by name and by content under a checked `Place`. These functions block."""

import codecs
import io
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from botharness.core.errors import Refusal
from botharness.core.text import normalized
from botharness.engine.files import decoding, ripgrep, walk
from botharness.engine.files.files import PAGE_CHARACTERS
from botharness.engine.files.matches import NOTHING, Match, Matches
from botharness.engine.files.opening import open_regular
from botharness.engine.files.patterns import glob_matcher, line_regex
from botharness.engine.files.roots import Place

T = TypeVar("T")

_MAX_RESULTS = 300
_MAX_SECONDS = 30
_BLOCK_BYTES = 1024 * 1024
#: Past this, the rest of a line counts as the start of the next block.
_LONGEST_LINE_BYTES = 16 * 1024 * 1024


class _Binary(Exception):
    pass


class _OutOfTime(Exception):
    pass


def glob(place: Place, pattern: str, shown_as: Path) -> str:
    """Folders end in a slash. A pattern with `**` lists their files instead, unless it ends in a slash too."""
    only_folders, is_deep = pattern.endswith("/"), "**" in pattern
    matches, deadline = glob_matcher(pattern.rstrip("/")), time.monotonic() + _MAX_SECONDS

    def found() -> Iterator[str]:
        for entry in walk.entries(place) if is_deep else walk.entries(place, depth=pattern.count("/") + 1):
            _check(deadline)
            is_listed = (only_folders or not is_deep) if entry.is_folder else not only_folders
            if is_listed and matches(entry.path or entry.name):
                yield f"{shown_as / entry.path}{'/' * entry.is_folder}"

    paths, notes = _first_page(found(), len)
    return "\n".join([*paths, *notes])


def grep(place: Place, pattern: str, only: str | None, shown_as: Path, profile: Path | None = None) -> Matches:
    """Give the `profile` if the place may hold it, so that ripgrep does not so much as read it."""
    pattern = normalized(pattern)
    regex, deadline = line_regex(pattern), time.monotonic() + _MAX_SECONDS
    wanted = glob_matcher(only if only and "/" in only else f"**/{only or '*'}")

    def hits() -> Iterator[Match]:
        try:
            files = ripgrep.candidates(place, pattern, only=only, profile=profile, seconds=_MAX_SECONDS)
        except TimeoutError as error:
            raise _OutOfTime from error
        for entry in files or walk.entries(place):
            _check(deadline)
            if entry.is_folder or (only and not wanted(entry.path or entry.name)):
                continue
            try:
                with open_regular(entry.name, entry.parent) as file:
                    blocks = _blocks(file, pattern, deadline, was_named=not entry.path)
                    for number, line, column in _matching_lines(regex, blocks):
                        yield Match.at(f"{shown_as / entry.path}:{number}:", line, column)
            except (OSError, _Binary) as error:
                if not entry.path:
                    raise _why_not_searched(place, error) from error

    return Matches(*_first_page(hits(), Match.width))


def _why_not_searched(place: Place, error: Exception) -> Refusal:
    if isinstance(error, OSError):
        return Refusal("file-error", f"{place.path}: {error.strerror}.")
    return Refusal("not-text", f"{place.path.name} is a binary file. If it is a document, use read.")


def _blocks(file: BinaryIO, pattern: str, deadline: float, *, was_named: bool) -> Iterator[bytes]:
    """Whole lines, in UTF-8. As for ripgrep, UTF-16 in a folder needs its byte order mark."""
    block = file.read(_BLOCK_BYTES)
    if block.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or (was_named and b"\0" in block):
        blocks = _from_wide(file, decoding.encoding_of(block))
    else:
        blocks = _from_narrow(file, block, pattern)
    ending = None
    for block in blocks:
        _check(deadline)
        if b"\0" in block:
            raise _Binary
        if not (block := block.removeprefix(b"" if ending else codecs.BOM_UTF8)):
            continue
        if not pattern.isascii():  # A Mac may keep a letter and its accent apart.
            block = normalized(block.decode()).encode()
        ending = ending or (b"\r\n" if b"\n" in block else b"\r")
        yield block.replace(ending, b"\n")


def _from_narrow(file: BinaryIO, block: bytes, pattern: str) -> Iterator[bytes]:
    while block:
        block += file.readline(_LONGEST_LINE_BYTES)
        try:
            is_plain = block.isascii() or b"\0" in block
            yield block if is_plain else decoding.decode(block, "It", sought=pattern).text.encode()
        except decoding.NotText as error:
            raise _Binary from error
        block = file.read(_BLOCK_BYTES)


def _from_wide(file: BinaryIO, encoding: str | None) -> Iterator[bytes]:
    if not encoding:
        raise _Binary
    file.seek(0)
    with io.TextIOWrapper(file, encoding, "replace", newline="\n") as text:
        while block := text.read(_BLOCK_BYTES):
            yield (block + text.readline(_LONGEST_LINE_BYTES)).encode()


def _matching_lines(regex: Any, blocks: Iterable[bytes]) -> Iterator[tuple[int, bytes, int]]:
    """Each with its number, and the byte at which it first matches."""
    number = 1
    for block in blocks:
        lines, counted, position = block.removesuffix(b"\n"), 0, 0
        while position <= len(lines) and (found := regex.search(lines, position)):
            start = lines.rfind(b"\n", 0, found.start()) + 1
            position = lines.find(b"\n", found.start()) + 1 or len(lines) + 1
            number, counted = number + lines.count(b"\n", counted, start), start
            yield number, lines[start : position - 1], found.start() - start
        number += block.count(b"\n", counted)


def _first_page(results: Iterable[T], width: Callable[[T], int]) -> tuple[list[T], list[str]]:
    """With what to say under them."""
    kept: list[T] = []
    size = 0
    try:
        for result in results:
            size += width(result)
            if len(kept) == _MAX_RESULTS or size > PAGE_CHARACTERS:
                return kept, ["[There are more. Narrow the search.]"]
            kept.append(result)
    except _OutOfTime:
        return kept, [f"[Stopped after {_MAX_SECONDS} seconds. Search a smaller folder.]"]
    return kept, [] if kept else [NOTHING]


def _check(deadline: float) -> None:
    if time.monotonic() > deadline:
        raise _OutOfTime
