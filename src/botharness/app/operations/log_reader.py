"""Reading the log across its rotations. Commands import this, so it stays free of heavy imports."""

import os
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import BinaryIO

from botharness.core.profile import Profile

OLDER_FILES = 4
_LOOK_SECONDS = 0.2


def log_files(profile: Profile) -> list[Path]:
    """Newest first. Some may not exist."""
    return [profile.log, *(Path(f"{profile.log}.{age}") for age in range(1, OLDER_FILES + 1))]


def tail(profile: Profile, count: int, *, follow: bool) -> Iterator[bytes]:
    """The last `count` lines and, with `follow`, whatever is written from then on."""
    file = _open(profile.log)
    try:
        newest = file.read() if file else b""
        yield b"".join(reversed(list(islice(_backwards(newest, log_files(profile)[1:]), count))))
        while follow:
            time.sleep(_LOOK_SECONDS)
            is_replaced = file is None or not _is_at(file, profile.log)
            if file:
                yield file.read()  # After the look, so that a rotated file's last lines are not missed.
            if is_replaced:
                if file:
                    file.close()
                file = _open(profile.log)
    finally:
        if file:
            file.close()


def _backwards(newest: bytes, older: list[Path]) -> Iterator[bytes]:
    yield from reversed(newest.splitlines(keepends=True))
    for path in older:
        with suppress(FileNotFoundError):
            yield from reversed(path.read_bytes().splitlines(keepends=True))


def _open(path: Path) -> BinaryIO | None:
    with suppress(FileNotFoundError):
        return path.open("rb")
    return None


def _is_at(file: BinaryIO, path: Path) -> bool:
    with suppress(FileNotFoundError):
        return os.path.samestat(os.fstat(file.fileno()), path.stat())
    return False
