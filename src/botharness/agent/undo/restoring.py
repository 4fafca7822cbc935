"""The steps of an undo on the disk. None follows a link, or replaces what was changed meanwhile. Blocks."""

import errno
import os
import shutil
import stat
from collections.abc import Mapping
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from botharness.agent.undo.git_folders import Members
from botharness.agent.undo.mirror import matters
from botharness.agent.undo.store import Store
from botharness.agent.undo.versions import ABSENT, Version, is_linked, stamp_of
from botharness.core.ids import new_id
from botharness.engine.files.opening import open_new
from botharness.engine.files.paths import folder_at
from botharness.engine.files.roots import Place, Root
from botharness.engine.files.scanning import walk


def _parent_of(path: str, *, create: bool = False) -> AbstractContextManager[int]:
    return Place(Path(path), Root(Path("/"), writable=True), None).open_folder(Path(path).parent, create=create)


def _require_still(folder: int, path: str, seen: Version) -> None:
    """Undoing many files takes a while, and a person may save one of them meanwhile."""
    with suppress(FileNotFoundError):
        if stamp_of(os.stat(Path(path).name, dir_fd=folder, follow_symlinks=False)) != seen.stamp:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)


def move(source: str, target: str) -> None:
    with _parent_of(source) as old, _parent_of(target, create=True) as new:
        _require_still(new, target, ABSENT)
        os.rename(Path(source).name, Path(target).name, src_dir_fd=old, dst_dir_fd=new)


def remove(path: str, version: Version) -> None:
    with _parent_of(path) as folder:
        _require_still(folder, path, version)
        (os.rmdir if version.is_folder else os.unlink)(Path(path).name, dir_fd=folder)


def set_mode(path: str, mode: int) -> None:
    with folder_at(Path(path).parent) as folder:
        if not stat.S_ISLNK(os.stat(Path(path).name, dir_fd=folder, follow_symlinks=False).st_mode):
            os.chmod(Path(path).name, stat.S_IMODE(mode), dir_fd=folder, follow_symlinks=False)


def create(store: Store, path: str, version: Version, replaced: Version) -> None:
    """A file is replaced in one step, so a crash leaves the old content or the new."""
    name, draft = Path(path).name, f".botharness-{new_id()}"
    with _parent_of(path, create=True) as folder:
        if version.is_folder:
            with suppress(FileExistsError):
                os.mkdir(name, 0o700, dir_fd=folder)
            return
        try:
            _write(store, folder, draft, version)
            _require_still(folder, path, replaced)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=folder)


def _write(store: Store, folder: int, name: str, version: Version) -> None:
    assert version.digest
    if is_linked(version.digest):
        (kept := store.links.path(version.digest)).chmod(stat.S_IMODE(version.mode))
        os.link(kept, name, dst_dir_fd=folder)
    elif stat.S_ISLNK(version.mode):
        os.symlink(store.content(version.digest), name, dir_fd=folder)
    else:
        with open_new(name, folder, 0o600) as file:
            file.write(store.content(version.digest))
            os.fchmod(file.fileno(), stat.S_IMODE(version.mode))


def swap_repository(store: Store, path: str, wanted: Members, now: Mapping[str, Version]) -> None:
    """It is built beside its place and then renamed, so that Git never sees a part of one."""
    draft, old = f".botharness-{new_id()}", f".botharness-{new_id()}"
    home = Path(path).parent
    with _parent_of(path, create=True) as folder:
        try:
            for name, version in sorted(wanted.items()):
                with folder_at((place := home / (draft + name)).parent) as parent:
                    if version.is_folder:
                        os.mkdir(place.name, stat.S_IMODE(version.mode) | stat.S_IRWXU, dir_fd=parent)
                        set_mode(str(place), version.mode | stat.S_IRWXU)
                    else:
                        _write(store, parent, place.name, version)
            _require_all_still(path, now)
            with suppress(FileNotFoundError):
                os.rename(".git", old, src_dir_fd=folder, dst_dir_fd=folder)
            if wanted:
                os.rename(draft, ".git", src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            for name in (draft, old):
                shutil.rmtree(name, ignore_errors=True, dir_fd=folder)


def _require_all_still(path: str, seen: Mapping[str, Version]) -> None:
    """A person may commit while a repository is being built."""
    for found in walk(Path(path), path, matters=matters, enter=lambda *_: True):
        is_file = stat.S_ISREG(found.status.st_mode)
        if is_file and stamp_of(found.status) != seen.get(found.path, ABSENT).stamp:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)
