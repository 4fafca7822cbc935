"""Opens a regular file, and never one that a link leads to. Blocks."""

import os
import stat
from pathlib import Path
from typing import BinaryIO


class NotRegular(OSError):
    pass


def open_regular(path: Path | str, folder: int | None = None) -> BinaryIO:
    # Without O_NONBLOCK, opening a named pipe would wait for ever.
    descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise NotRegular(0, "Not a regular file")
    return os.fdopen(descriptor, "rb")


def open_new(name: str, folder: int, mode: int = 0o666) -> BinaryIO:
    """For writing. Raises `FileExistsError` if anything has that name, even a link."""
    return os.fdopen(os.open(name, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode, dir_fd=folder), "wb")
