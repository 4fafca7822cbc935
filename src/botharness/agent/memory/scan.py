"""Fingerprints the files of a Memory, without Git and following no link. These functions block."""

import hashlib
import os
import stat
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from botharness.core.errors import Refusal
from botharness.core.regex import lazy_regex
from botharness.engine.files import files
from botharness.engine.files.scanning import walk

#: The path that stands for a whole Memory. Past so many changed paths, one walk over all of it is quicker.
EVERYTHING, MOST_PATHS = "", 500
#: Scanned with the files, so that a switch of branch or a commit is seen as a change.
HEAD, INDEX = ".git/HEAD", ".git/index"

#: What editors, file managers and package managers leave about; and names that are not UTF-8.
_NOISE = lazy_regex(
    r"(?:^|/)(?:\.git/.*|\.botharness-\w+|\.DS_Store|\.obsidian|\.venv|node_modules|__pycache__|\.#.*)$"
    r"|(?:~|\.sw[px])$|/\.git$|[\ud800-\udfff]"
)


class Seen(NamedTuple):
    #: While this stays the same, the file is not read again.
    stamp: str
    version: str


def version_of(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=10).hexdigest()


def matters(path: str) -> bool:
    return path in (HEAD, INDEX) or not _NOISE.search(path)


def scan(memory: Path, path: str, before: Mapping[str, Seen], watch: Callable[[int, str], None]) -> dict[str, Seen]:
    """What is at or under `path`. Each folder goes to `watch` before it is listed, so that no change falls between."""

    def enter(folder: int, path: str) -> bool:
        watch(folder, f"{path}/" if path else "")
        return True

    with suppress(OSError):  # What cannot be reached is not there.
        return {
            each.path: _seen(each.parent, each.name, each.status, before.get(each.path))
            for each in walk(memory / path, path, matters=matters, enter=enter)
            if not stat.S_ISDIR(each.status.st_mode)
        }
    return {}


def _seen(folder: int, name: str, status: os.stat_result, before: Seen | None) -> Seen:
    stamp = f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    if before and before.stamp == stamp:
        return before
    try:
        is_link = stat.S_ISLNK(status.st_mode)
        content = os.fsencode(os.readlink(name, dir_fd=folder)) if is_link else files.read_bytes(folder, name)
    except (OSError, Refusal):  # Too large, unreadable or no regular file.
        content = stamp.encode()
    return Seen(stamp, version_of(content))
