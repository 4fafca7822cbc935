"""Finds the files in a folder that tell Git what to run. These functions block, and run nothing that they find.

A Human's own next `git` command obeys those files, outside any sandbox. That is why a Bot must ask to change them.
"""

import os
import re
import stat
import time
from collections import deque
from collections.abc import Container
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from botharness.core.regex import lazy_regex
from botharness.engine.files.opening import open_regular

#: Nearest first. Past this many, only submodules are found.
_MOST_FOLDERS = 2000
_NOT_SEARCHED = frozenset({"node_modules", ".venv", "__pycache__"})
_BULK_OF_GIT = frozenset({"objects", "refs", "logs", "lfs", "hooks", "rr-cache"})
#: `commondir` makes Git take the other three from elsewhere.
_SETTINGS = ("config", "config.worktree", "commondir", "hooks")
_MARKS = ("HEAD", "commondir", "objects", "refs")
_LARGEST = 4 * 1024 * 1024
_REFERENCE = lazy_regex(r'^(?:\s*\[[^\]\n]*\])?\s*(hookspath|path)\s*=\s*"?([^"#;\r\n]+)', re.IGNORECASE | re.MULTILINE)
_SUBMODULE_MODE = 0o160000


class Survey(msgspec.Struct):
    root: Path
    git_folders: list[Path] = msgspec.field(default_factory=list)
    #: Files, and folders of hooks, each with the Git folder that it belongs to. Some do not exist.
    settings: dict[Path, Path] = msgspec.field(default_factory=dict)
    is_complete: bool = True

    def holds(self, path: Path) -> bool:
        return path.is_relative_to(self.root)


def survey(root: Path, trusted: Container[bytes] | None = None) -> Survey:
    """With `trusted`, the paths that a config file or a link names count only if its content is among them."""
    found = Survey(root)
    waiting, seen = deque([str(root)]), {str(root)}
    while waiting:
        folder = waiting.popleft()
        listing = _listing(folder)
        is_git = listing.looks_like_git or folder.casefold().endswith("/.git")
        if is_git:
            _add_git_folder(found, Path(folder), trusted)
        if listing.has_git:
            # Submodules are searched however deep they lie, since `git status` goes into them.
            submodules = {str(each) for each in _add_work_tree(found, Path(folder), trusted)} - seen
            waiting += submodules
            seen |= submodules
        for name in listing.folders:
            if name in _NOT_SEARCHED or (is_git and name in _BULK_OF_GIT) or (child := f"{folder}/{name}") in seen:
                continue
            if len(seen) < _MOST_FOLDERS or "/.git/" in f"{child}/":
                waiting.append(child)
                seen.add(child)
            else:
                found.is_complete = False
    return found


def is_git_setting(root: Path, path: Path) -> bool:
    """Whether writing `path` could change what Git runs, counting the last piece of a repository made by hand."""
    for each in (path, *path.parents):
        name = each.name.casefold()
        present = (mark for mark in _MARKS if mark.casefold() == name or os.path.lexists(each.parent / mark))
        if name == ".git" or (each.parent.is_relative_to(root) and _looks_like_git({*map(str.casefold, present)})):
            return True
    return any(f"{path}/".casefold().startswith(f"{each}/".casefold()) for each in survey(root).settings)


def content_of(file: Path) -> bytes | None:
    """None unless it is a regular file of modest size. A link is not followed, nor a pipe waited for."""
    with suppress(OSError), open_regular(file) as opened:
        if (size := os.fstat(opened.fileno()).st_size) <= _LARGEST:
            return opened.read(size)
    return None


def target_of(pointer: Path) -> Path:
    """Where a `.git` file, a `commondir` file or a link leads."""
    if not (content := content_of(pointer)) or b"\0" in content:
        return _real(pointer)
    return _real(pointer.parent / os.fsdecode(content).removeprefix("gitdir: ").rstrip("\r\n"))


def _add_work_tree(found: Survey, tree: Path, trusted: Container[bytes] | None) -> list[Path]:
    """Returns its submodules."""
    marker = tree / ".git"
    folder = target_of(marker)
    if os.path.islink(marker) or not os.path.isdir(marker):  # noqa: PTH112, PTH114 (these never raise)
        found.settings[marker] = marker
    if not found.holds(folder):
        return []
    if os.path.lexists(folder / "HEAD"):
        _add_git_folder(found, folder, trusted)
    for config in (target_of(folder / "commondir") if content_of(folder / "commondir") else folder, folder):
        _add_references(found, folder, config / "config", tree, trusted)
    with suppress(OSError):
        if stat.S_ISREG((status := (index := folder / "index").lstat()).st_mode):
            paths = (_real(tree / name) for name in _submodules_in(index, status.st_ino, status.st_ctime_ns))
            return [path for path in paths if found.holds(path)]
    return []


def _add_git_folder(found: Survey, folder: Path, trusted: Container[bytes] | None) -> None:
    if folder / "config" in found.settings:
        return
    found.git_folders.append(folder)
    found.settings |= {folder / name: folder for name in _SETTINGS}
    _add_linked(found, folder, trusted)


def _add_linked(found: Survey, folder: Path, trusted: Container[bytes] | None) -> None:
    """People link hooks to scripts in the work tree."""
    hooks = folder / "hooks"
    links = [each for each in (folder / "config", hooks) if os.path.islink(each)]  # noqa: PTH114
    with suppress(OSError), os.scandir(hooks) as entries:
        links += [Path(entry) for entry in entries if entry.is_symlink()]
    targets = [_real(link) for link in links if trusted is None or os.fsencode(link.readlink()) in trusted]
    found.settings |= {real: folder for real in targets if found.holds(real) and real != found.root}


def _add_references(found: Survey, folder: Path, config: Path, tree: Path, trusted: Container[bytes] | None) -> None:
    """`core.hooksPath` and included files."""
    content = content_of(config)
    if not content or (trusted is not None and content not in trusted):
        return
    for key, value in _REFERENCE.findall(os.fsdecode(content).replace("\0", "")):
        is_hooks = key.lower() == "hookspath"
        path = _real((tree if is_hooks else config.parent) / os.path.expanduser(value.strip()))  # noqa: PTH111
        if found.holds(path) and not tree.is_relative_to(path) and path not in found.settings:
            found.settings[path] = folder
            if not is_hooks:
                _add_references(found, folder, path, tree, trusted)


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))


@lru_cache(maxsize=256)
def _submodules_in(index: Path, *_version: int) -> tuple[str, ...]:
    if _SUBMODULE_MODE.to_bytes(4) not in index.read_bytes():
        return ()
    import pygit2

    try:
        return tuple(str(entry.path) for entry in pygit2.Index(str(index)) if entry.mode == _SUBMODULE_MODE)
    except (pygit2.GitError, ValueError):
        return ()


class _Listing(NamedTuple):
    folders: tuple[str, ...] = ()
    has_git: bool = False
    looks_like_git: bool = False


def _listing(folder: str) -> _Listing:
    """Remembered by change time, which no command can set back, once that is too old to be shared by a later change."""
    try:
        status = os.lstat(folder)
        if time.time() - status.st_ctime < 2:
            return _list(folder)
        return _remembered(folder, status.st_ino, status.st_ctime_ns)
    except OSError:  # Git can enter a folder that cannot be listed.
        return _Listing(has_git=os.path.lexists(f"{folder}/.git"))


@lru_cache(maxsize=4 * _MOST_FOLDERS)
def _remembered(folder: str, *_version: int) -> _Listing:
    return _list(folder)


def _list(folder: str) -> _Listing:
    with os.scandir(folder) as scan:
        entries = list(scan)
    names = {entry.name.casefold() for entry in entries}
    return _Listing(
        folders=tuple(entry.name for entry in entries if entry.is_dir(follow_symlinks=False)),
        has_git=".git" in names,
        looks_like_git=_looks_like_git(names),
    )


def _looks_like_git(names: set[str]) -> bool:
    return "head" in names and ("commondir" in names or {"objects", "refs"} <= names)
