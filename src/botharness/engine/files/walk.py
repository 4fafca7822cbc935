"""What is under a checked `Place`, in order of name. Follows no link, and obeys .gitignore. Blocks."""

import os
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from botharness.engine.files.files import as_refusal
from botharness.engine.files.opening import open_regular
from botharness.engine.files.roots import Place

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_LARGEST_GITIGNORE_BYTES = 1024 * 1024

#: The .gitignore files in force, innermost first, each with the path of its folder.
_Ignores = list[tuple[str, "GitIgnoreSpec"]]


class Entry(NamedTuple):
    #: A descriptor of the folder that holds it, good until the next entry.
    parent: int
    name: str
    #: From where the walk began. Empty if that is the file itself.
    path: str
    is_folder: bool = False


_Skips = Callable[[Entry], bool]


def entries(place: Place, depth: float = float("inf"), skips: _Skips = lambda _: False) -> Iterator[Entry]:
    """`skips` is asked of each folder, before it is entered."""
    with as_refusal(place), place.open_folder(place.path.parent) as parent:
        try:
            folder = _enter(parent, place.path.name or ".")
        except NotADirectoryError:
            yield Entry(parent, place.path.name, "")
        else:
            yield from _walk(place, folder, "", [], depth, skips)


def _walk(place: Place, folder: int, prefix: str, ignores: _Ignores, depth: float, skips: _Skips) -> Iterator[Entry]:
    """Takes over the descriptor. A folder other than the first is an entry too."""
    try:
        if place.is_fenced(folder):
            return
        if prefix:
            yield Entry(folder, ".", prefix.removesuffix("/"), is_folder=True)
        if depth == 0:
            return
        with os.scandir(folder) as scan:
            children = sorted(scan, key=lambda child: child.name)
        if any(child.name == ".git" for child in children):
            ignores = []  # As in Git, a repository inside another has only its own rules.
        with suppress(OSError, ValueError), open_regular(".gitignore", folder) as file:
            lines = file.read(_LARGEST_GITIGNORE_BYTES).decode("utf-8-sig").splitlines()
            from pathspec import GitIgnoreSpec  # It loads RE2, which most Hosts never need.

            ignores = [(prefix, GitIgnoreSpec.from_lines(lines)), *ignores]
        for child in children:
            path = prefix + child.name
            if child.is_file(follow_symlinks=False) and not _is_ignored(path, ignores):
                yield Entry(folder, child.name, path)
            elif child.is_dir(follow_symlinks=False) and child.name != ".git" and not _is_ignored(f"{path}/", ignores):
                with suppress(OSError):
                    if not skips(Entry(folder, child.name, path, is_folder=True)):
                        yield from _walk(place, _enter(folder, child.name), f"{path}/", ignores, depth - 1, skips)
    finally:
        os.close(folder)


def _enter(parent: int, name: str) -> int:
    return os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)


def _is_ignored(path: str, ignores: _Ignores) -> bool:
    verdicts = (spec.check_file(path.removeprefix(prefix)).include for prefix, spec in ignores)
    return next((verdict for verdict in verdicts if verdict is not None), False)
