"""Everything under a folder that a Bot may be changing meanwhile. Follows no link, and ignores nothing. Blocks."""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, Literal, NamedTuple

from botharness.engine.files.opening import open_regular

_DEEPEST = 200
#: Git writes an object before the ref that names it, and a pack before it removes what the pack replaces. Read in the
#: opposite order, a repository that is being written has every object that its refs need.
_GIT_ORDER = {"refs": -1, "objects": 1, "pack": 1}
_PACK_LISTINGS = 3


class Node(NamedTuple):
    #: From the root, with `/`.
    path: str
    kind: Literal["file", "folder", "link", "special", "unreadable"]
    #: A descriptor of the folder that holds it, good until the next node.
    parent: int
    name: str

    def open(self) -> BinaryIO:
        return open_regular(self.name, self.parent)

    def target(self) -> str:
        return os.readlink(self.name, dir_fd=self.parent)


def nodes(root: Path) -> Iterator[Node]:
    """A root that is missing has none. The root itself may be a link: only the Human can make it one."""
    try:
        folder = os.open(root, os.O_RDONLY | os.O_DIRECTORY)
    except (FileNotFoundError, NotADirectoryError):
        return
    yield from _under(folder, "")


def _under(folder: int, prefix: str) -> Iterator[Node]:
    """Takes over the descriptor."""
    try:
        seen: set[str] = set()
        for _ in range(_PACK_LISTINGS if prefix.endswith("objects/pack/") else 1):
            with os.scandir(folder) as scan:
                children = [child for child in scan if child.name not in seen]
            for child in sorted(children, key=lambda child: (_GIT_ORDER.get(child.name, 0), child.name)):
                seen.add(child.name)
                with suppress(FileNotFoundError):
                    yield from _visit(folder, prefix + child.name, child)
    finally:
        os.close(folder)


def _visit(folder: int, path: str, child: os.DirEntry[str]) -> Iterator[Node]:
    if child.is_symlink():
        yield Node(path, "link", folder, child.name)
    elif not child.is_dir(follow_symlinks=False):
        yield Node(path, "file" if child.is_file(follow_symlinks=False) else "special", folder, child.name)
    elif path.count("/") >= _DEEPEST or (inner := _enter(folder, child.name)) is None:
        yield Node(path, "unreadable", folder, child.name)
    else:
        yield from _under(inner, f"{path}/")
        yield Node(path, "folder", folder, child.name)


def _enter(folder: int, name: str) -> int | None:
    try:
        return os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
    except FileNotFoundError:
        raise
    except OSError:
        return None
