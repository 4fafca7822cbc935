"""Looks over a folder, or the parts of it that have changed, following no link. These functions block."""

import errno
import os
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from botharness.engine.files.roots import Place, Root

_DEEPEST = 64


class Found(NamedTuple):
    path: str
    status: os.stat_result
    #: A descriptor of the folder that holds it, good until the next one is found.
    parent: int
    name: str
    #: It is a folder, and what it holds follows.
    is_entered: bool = False


def walk(
    start: Path, path: str, *, matters: Callable[[str], bool], enter: Callable[[int, str], bool]
) -> Iterator[Found]:
    """What is at or under `start`, which is called `path`.

    `enter` gets each open folder before it is listed, so that it can be watched with no change falling between.
    """

    def visit(parent: int, name: str, path: str) -> Iterator[Found]:
        try:
            status = os.stat(name, dir_fd=parent, follow_symlinks=False)
        except OSError as error:
            if error.errno in (errno.ENOENT, errno.ENAMETOOLONG):
                return
            raise
        if not stat.S_ISDIR(status.st_mode):
            yield Found(path, status, parent, name)
            return
        with ExitStack() as stack:
            children = None
            with suppress(OSError):
                folder = os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)
                stack.callback(os.close, folder)
                if path.count("/") < _DEEPEST and os.access(name, os.X_OK, dir_fd=parent) and enter(folder, path):
                    children = os.listdir(folder)  # noqa: PTH208 (a descriptor)
            yield Found(path, status, parent, name, children is not None)
            prefix = f"{path}/" if path else ""
            for child in children or ():
                if matters(prefix + child):
                    yield from visit(folder, child, prefix + child)

    place = Place(start, Root(start, writable=False), None)
    with suppress(FileNotFoundError, NotADirectoryError), place.open_folder(start.parent) as parent:
        yield from visit(parent, start.name, path)


def folders_above(path: str) -> Iterator[str]:
    """The nearest first, and "" last."""
    while path:
        path = path.rpartition("/")[0]
        yield path


def outermost(paths: Collection[str]) -> list[str]:
    return [path for path in paths if not any(folder in paths for folder in folders_above(path))]


def is_within(path: str, folder: str) -> bool:
    return path == folder or path.startswith(f"{folder}/")
