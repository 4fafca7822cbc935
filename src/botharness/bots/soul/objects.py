"""Copies Git objects from one repository to another. These functions block."""

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from pygit2 import Commit, GitError, Odb, Oid, PackBuilder, Repository, Tag, Tree
from pygit2.enums import FileMode

from botharness.core.errors import StorageUnavailable

#: More than this goes in a pack, which takes less room and is written without holding up Python's other threads.
_MOST_LOOSE, _MOST_LOOSE_BYTES = 100, 2**20


def reachable(git: Repository, tips: Iterable[Oid], skip: Callable[[Oid], bool]) -> list[Oid]:
    """Each comes after all that it names. The walk goes no further than an object to `skip`."""
    found: dict[Oid, None] = {}
    seen, waiting = set[Oid](), [(tip, False) for tip in tips]
    while waiting:
        oid, is_expanded = waiting.pop()
        if is_expanded:
            found[oid] = None
        elif oid not in seen:
            seen.add(oid)
            if not skip(oid):
                waiting += [(oid, True), *((each, False) for each in _named_by(git, oid))]
    return list(found)


def copy(git: Repository, oids: list[Oid], folder: Path) -> None:
    """Into a folder of objects, in order."""
    size = sum(len(git.odb.read(oid)[1]) for oid in oids)  # This also tells a damaged object from a full disk.
    try:
        if len(oids) > _MOST_LOOSE or size > _MOST_LOOSE_BYTES:
            pack(git, oids, folder / "pack")
        elif oids:
            target = Odb(str(folder))
            names = [str(target.write(*git.odb.read(oid))) for oid in oids]
            _sync(file for name in names if (file := folder / name[:2] / name[2:]).exists())
    except (OSError, GitError) as error:
        raise StorageUnavailable("The Memory could not be saved: {cause}", cause=error) from error


def pack(git: Repository, oids: list[Oid], folder: Path) -> list[Path]:
    """Returns the files that are new in `folder`."""
    folder.mkdir(exist_ok=True)
    builder, before = PackBuilder(git), set(folder.iterdir())
    for oid in oids:
        builder.add(oid)
    if oids:
        builder.write(folder)
    _sync(written := sorted(set(folder.iterdir()) - before))
    return written


def _sync(files: Iterable[Path]) -> None:
    for file in files:
        with file.open("rb") as opened:
            os.fsync(opened.fileno())


def _named_by(git: Repository, oid: Oid) -> list[Oid]:
    found = git[oid]
    if isinstance(found, Commit):
        return [found.tree_id, *found.parent_ids]
    if isinstance(found, Tree):
        return [entry.id for entry in found if entry.filemode != FileMode.COMMIT]
    return [found.target] if isinstance(found, Tag) else []
