"""Asks ripgrep which files are worth reading. Blocks.

It opens files by path, and so could be led astray by a link swapped in while it runs. It therefore gives only names,
and each file is then opened and searched as if the walk had found it.
"""

import os
import re
import shutil
import subprocess
import unicodedata
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from botharness.engine.files.roots import Place
from botharness.engine.files.walk import Entry

#: Not PATH, which may name a folder that a Bot can write to.
SYSTEM_FOLDERS = "/usr/bin:/usr/local/bin:/opt/homebrew/bin:/run/current-system/sw/bin"

#: These make it see the files and lines that the walk sees.
_OPTIONS = (
    *("--no-config", "--no-follow", "--no-mmap", "--no-messages", "--files-with-matches", "--null"),
    *("--hidden", "--glob=!.git/", "--no-require-git"),
    *("--no-ignore-dot", "--no-ignore-exclude", "--no-ignore-global", "--no-ignore-parent"),
)
_NOT_UTF8 = (
    r"(?-u:[\xC0\xC1\xF5-\xFF]|(?:^|[\x00-\x7F])[\x80-\xBF]|(?:[\xC2-\xF4]|[\xE0-\xF4][\x80-\xBF])(?:[^\x80-\xBF]|$)"
    r"|[\xC2-\xDF][\x80-\xBF]{2})"
)
#: ASCII is the same bytes in the other encodings that people use. Only a pattern that can match more misses them.
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]|(?<!\\)\.|\[:?\^|\\[DSWPpx]")

#: Combining marks, and the vowels of Hangul that is spelt letter by letter: such text matches only once composed.
_DECOMPOSED = r"[\p{M}\x{1161}-\x{11FF}]"

#: RE2 means ASCII by these, and ripgrep all of Unicode.
_AS_IN_RE2 = {
    r"\b": r"(?-u:\b)",
    r"\B": r"(?-u:\B)",
    r"\d": "[0-9]",
    r"\D": "[^0-9]",
    r"\s": r"[\t\f\r ]",
    r"\S": r"[^\t\f\r ]",
    r"\w": "[0-9A-Za-z_]",
    r"\W": "[^0-9A-Za-z_]",
}
_TOKEN = re.compile(r"\\[pPx]\{\w+\}|\\.|\{(?!\d+,?\d*\})", re.DOTALL)
#: The ends of a text, and nested or combined sets, which the two read differently.
_UNTRANSLATABLE = re.compile(r"\\[Az]|(?<!\\)\[\^?\]?(?:\\.|[^]\\]){0,200}?(?:\[(?!:)|&&|--|~~)")


def candidates(
    place: Place, pattern: str, *, only: str | None, profile: Path | None, seconds: float
) -> Iterator[Entry] | None:
    """In the walk's order. None if ripgrep is absent or cannot do this search. Raises `TimeoutError`."""
    program = shutil.which("rg", path=SYSTEM_FOLDERS)
    if not program or _UNTRANSLATABLE.search(pattern) or (profile and _is_fenced(place, profile)):
        return None
    command = [program, *_OPTIONS, f"--regexp={_TOKEN.sub(_translated, pattern)}"]
    if _BEYOND_ASCII.search(pattern):
        command.append(f"--regexp={_NOT_UTF8}")
    if not unicodedata.is_normalized("NFD", pattern):
        command.append(f"--regexp={_DECOMPOSED}")
    if "$" in pattern or "^" in pattern:  # For ripgrep, no line ends in CRLF or CR.
        command.append(r"--regexp=\r" if "$" in pattern else r"--regexp=\r.")
    if only and re.fullmatch(r"\*\.\w+", only):  # A type, because a glob would override .gitignore.
        command += [f"--type-add=only:{only}", "--type=only"]
    if profile and profile.is_relative_to(place.path):
        command.append("--glob=!/" + re.sub(r"[^\w/]", r"\\\g<0>", str(profile.relative_to(place.path))))
    try:
        child = subprocess.run(
            [*command, "./"], cwd=place.path, env={}, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired as error:
        raise TimeoutError from error
    except (OSError, ValueError):  # The place is a file, or the pattern cannot be an argument.
        return None
    # Status 2 with nothing said means only that some file could not be read.
    if child.stderr or child.returncode not in (0, 1, 2):
        return None
    # With the separator as the lowest character, whole paths sort as their parts do.
    paths = sorted(path.removeprefix("./").replace("/", "\0") for path in os.fsdecode(child.stdout).split("\0")[:-1])
    return _opened(place, (path.replace("\0", "/") for path in paths))


def _is_fenced(place: Place, profile: Path) -> bool:
    return place.fenced is not None and place.path.is_relative_to(profile)


def _translated(found: re.Match[str]) -> str:
    token = found[0]
    is_literal = token == "{" or (len(token) == 2 and not token[1].isalnum())
    return rf"\x{{{ord(token[-1]):x}}}" if is_literal else _AS_IN_RE2.get(token, token)


def _opened(place: Place, paths: Iterator[str]) -> Iterator[Entry]:
    for path in paths:
        file = place.path / path
        with suppress(OSError), place.open_folder(file.parent) as parent:
            yield Entry(parent, file.name, path)
