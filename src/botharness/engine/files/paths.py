"""Opening a resolved path without being led elsewhere by a link that was swapped in since."""

import errno
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

#: O_PATH, where it exists, also passes through folders that may be entered but not listed.
_HANDLE = getattr(os, "O_PATH", os.O_RDONLY) | os.O_NOFOLLOW
STEP = _HANDLE | os.O_DIRECTORY


def open_exactly(path: Path) -> int:
    """A descriptor for a file or folder. Raises `NotADirectoryError` if any part of the path is a link."""
    descriptor = os.open("/", STEP)
    for name in path.parts[1:]:
        parent = descriptor
        try:
            descriptor = os.open(name, _HANDLE, dir_fd=parent)
        finally:
            os.close(parent)
    if stat.S_ISLNK(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise NotADirectoryError(errno.ENOTDIR, "It is a link", str(path))
    return descriptor


@contextmanager
def folder_at(path: Path) -> Iterator[int]:
    """A descriptor for the folder, with no link on the way to it."""
    handle = open_exactly(path)
    try:
        folder = os.open(".", os.O_RDONLY | os.O_DIRECTORY, dir_fd=handle)
    finally:
        os.close(handle)
    try:
        yield folder
    finally:
        os.close(folder)
