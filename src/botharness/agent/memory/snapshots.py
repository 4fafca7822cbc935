"""The working tree as a Git tree, and back. Neither touches the index on disk. These functions block."""

import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pygit2 import Blob, GitError, IndexEntry, Repository, Tree
from pygit2.enums import DeltaStatus, DiffOption, FileMode

from botharness.bots.soul import places, repository
from botharness.core.errors import Refusal
from botharness.core.sentences import encodable
from botharness.engine.files import files
from botharness.engine.files.opening import open_new

_EVERY_CHANGE = (
    DiffOption.INCLUDE_UNTRACKED
    | DiffOption.RECURSE_UNTRACKED_DIRS
    | DiffOption.INCLUDE_TYPECHANGE
    | DiffOption.IGNORE_SUBMODULES
)
_LARGE_LOG_BYTES = 256 * 1024
_FILES = (FileMode.BLOB, FileMode.BLOB_EXECUTABLE, FileMode.LINK)
#: What `read` raises for a file that is left out.
UNREADABLE = (OSError, UnicodeError, GitError, Refusal)


class File(NamedTuple):
    content: bytes
    mode: FileMode


class Snapshot(NamedTuple):
    tree: Tree
    #: Files that are too large or unreadable, large logs that have only grown, and repositories inside this one.
    left_out: list[str]


def take(git: Repository, previous: Tree | None) -> Snapshot:
    """Untracked files are in it and ignored ones are not. Only what differs from `previous` is read here."""
    memory, index, left_out = Path(git.workdir), git.index, []
    try:
        index.read_tree(staged(git) if previous is None else previous)
        changed = [delta.new_file.path for delta in index.diff_to_workdir(_EVERY_CHANGE).deltas]
        if previous is not None and any(path.endswith(".gitignore") for path in changed):
            index.read()
            return take(git, None)  # What `previous` holds may be ignored by now.
        for path in changed:
            try:
                if not (file := read(memory, path)):
                    if path in index:
                        index.remove(path)
                elif previous is not None and _is_growing_log(previous, path, file.content):
                    left_out.append(path)
                else:
                    index.add(IndexEntry(path, git.create_blob(file.content), file.mode))
            except UNREADABLE:
                left_out.append(encodable(path))
        return Snapshot(git[index.write_tree()].peel(Tree), left_out)
    finally:
        index.read()


def uncommitted(git: Repository) -> list[str]:
    """The paths that may differ from HEAD. Unlike `take`, this reads no new file and stores nothing."""
    index, head = git.index, repository.head_tree(git)
    # Such a file counts even if it is ignored.
    added = {each.new_file.path for each in head.diff_to_index(index).deltas if each.status == DeltaStatus.ADDED}
    try:
        index.read_tree(head)
        return sorted(added.union(delta.new_file.path for delta in index.diff_to_workdir(_EVERY_CHANGE).deltas))
    finally:
        index.read()


def staged(git: Repository) -> Tree:
    """An index with conflicts is no tree, so then it is HEAD's."""
    return repository.head_tree(git) if git.index.conflicts else git[git.index.write_tree()].peel(Tree)


def put_back(git: Repository, current: Snapshot, target: Tree, *, spared: list[str]) -> None:
    """Changes only files that `current` holds, so that putting `current` back undoes it."""
    memory = Path(git.workdir)
    deltas = [
        delta
        for delta in current.tree.diff_to_tree(target, DiffOption.INCLUDE_TYPECHANGE).deltas
        if delta.new_file.path not in (*current.left_out, *spared)
    ]
    going = {delta.old_file.path for delta in deltas if delta.old_file.mode in _FILES}
    coming = {delta.new_file.path: delta.new_file for delta in deltas if delta.new_file.mode in _FILES}
    where = {path: places.exactly(memory, path) for path in (*going, *coming)}
    blobs = {path: target[path].peel(Blob) for path in coming}
    for path in coming.keys() - going:
        if obstacle := _obstacle(memory, path, going):
            raise Refusal(
                "in-the-way",
                "{obstacle} is in no checkpoint, and restoring would replace it. Move it first.",
                obstacle=obstacle,
            )

    for path in going:
        place = where[path]
        with place.open_folder(place.path.parent) as folder:
            os.unlink(place.path.name, dir_fd=folder)
        with suppress(OSError):  # As Git does, remove the folders that this empties.
            for emptied in place.path.parents[: path.count("/")]:
                with place.open_folder(emptied.parent) as folder:
                    os.rmdir(emptied.name, dir_fd=folder)
    for path, file in coming.items():
        place = where[path]
        with place.open_folder(place.path.parent, create=True) as folder:
            _create(folder, place.path.name, blobs[path].data, file.mode)


def _is_growing_log(previous: Tree, path: str, content: bytes) -> bool:
    """Each version would be stored whole, though the file itself still holds every earlier one."""
    old = previous[path] if path in previous else None  # noqa: SIM401 (a Tree has no `get`)
    return isinstance(old, Blob) and _LARGE_LOG_BYTES < old.size < len(content) and content.startswith(old.data)


def read(memory: Path, path: str) -> File | None:
    path.encode()  # A name that is not UTF-8 could not be listed or shown.
    place = places.exactly(memory, path)
    with (
        suppress(FileNotFoundError, NotADirectoryError, IsADirectoryError),
        place.open_folder(place.path.parent) as folder,
    ):
        mode = os.stat(place.path.name, dir_fd=folder, follow_symlinks=False).st_mode
        if stat.S_ISLNK(mode):
            return File(os.fsencode(os.readlink(place.path.name, dir_fd=folder)), FileMode.LINK)
        if not stat.S_ISDIR(mode):
            content = files.read_bytes(folder, place.path.name)
            return File(content, FileMode.BLOB_EXECUTABLE if mode & stat.S_IXUSR else FileMode.BLOB)
    return None


def _create(folder: int, name: str, content: bytes, mode: int) -> None:
    if mode == FileMode.LINK:
        os.symlink(content, name, dir_fd=folder)
        return
    with open_new(name, folder, 0o777 if mode == FileMode.BLOB_EXECUTABLE else 0o666) as file:
        file.write(content)


def _obstacle(memory: Path, path: str, going: set[str]) -> str | None:
    """Something that stays, where `path` or a folder above it must go."""
    for above in reversed(Path(path).parents[:-1]):
        if above.as_posix() in going:
            return None
        if (memory / above).is_symlink() or (memory / above).is_file():
            return above.as_posix()
    if (memory / path).is_symlink() or (memory / path).is_file():
        return path
    inside = (each.relative_to(memory).as_posix() for each in (memory / path).rglob("*") if not each.is_dir())
    return next((each for each in inside if each not in going), None)
