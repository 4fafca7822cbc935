"""Keeps a command from leaving behind something for the Human's next `git` command to run. These functions block.

Settings that exist are made read-only, where the sandbox can do that. No sandbox can refuse a file by its name before
it exists, so afterwards whatever else appeared or changed is put right. Nothing is deleted: it is renamed.
"""

import os
import re
import stat
import time
from collections.abc import Container, Iterator
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import NamedTuple

from botharness.engine.files.opening import open_new
from botharness.engine.files.paths import folder_at
from botharness.engine.files.repositories import Survey, content_of, survey, target_of
from botharness.engine.sandbox.view import Access, is_under

#: Each costs three mounts on every command. The others are put right afterwards.
_MOST_SEALED = 20
_SET_ASIDE = ".unapproved"

#: What `git init`, `clone`, `remote add` and `config user.name` write. A line that is not understood is not harmless.
_HARMLESS_LINE = re.compile(
    rb"""\s*(?:
        \[(?:core|extensions|user|pull|push|init|(?:remote|branch|submodule)\ "[^"\\]*")\]
      | (?:repositoryformatversion|filemode|bare|logallrefupdates|ignorecase|precomposeunicode|symlinks|autocrlf
          |objectformat|refstorage|name|email|fetch|tagopt|mirror|promisor|partialclonefilter|merge|rebase|active
          |default|defaultbranch)\ =\ [^\\]*
      | (?:url|remote)\ =\ (?!-|.*::)[^\\]*
    )?\s*""",
    re.VERBOSE | re.IGNORECASE,
)


class _File(NamedTuple):
    #: For a link, where it leads.
    content: bytes
    mode: int
    #: When it last changed, for one whose content could not be read.
    unread: int | None = None


class _Either:
    def __init__(self, *containers: Container[bytes]) -> None:
        self._containers = containers

    def __contains__(self, content: object) -> bool:
        return isinstance(content, bytes) and any(content in each for each in self._containers)


class GitGuard:
    """Made before a command runs, for one folder that it can write."""

    def __init__(self, root: Path, profile: Path, *, seals: bool) -> None:
        self._started = time.time()
        self._fence = [] if is_under(root, [profile]) else [profile]
        self._before = survey(root)
        self._files = dict(self._files_in(self._before))
        self._homes = {path.parent: _identity(path.parent) for path in self._before.settings}
        folders = [each for each in self._before.git_folders if not is_under(each, self._fence)]
        self._sealed = {
            path
            for path, owner in self._before.settings.items()
            if seals and (owner in folders[:_MOST_SEALED] or (owner == path and len(folders) <= _MOST_SEALED))
            if os.path.lexists(path) and not os.path.islink(path) and not is_under(path, self._fence)  # noqa: PTH114
        }
        pinned = [each for each in folders[:_MOST_SEALED] if seals and each != root]
        self.rules: dict[Path, Access] = dict.fromkeys(pinned, "pinned")
        self.rules |= dict.fromkeys(self._sealed, "read")
        self._sealed = {path for path in self._sealed if not _has_other_names(path)}

    def put_right(self, allowed: Container[bytes] | None = None) -> list[Path]:
        """Returns the files whose change was undone. With `allowed`, a file may go, or get one of those contents."""
        known = {file.content for file in self._files.values()}
        after = survey(self._before.root, trusted=_Either(known, () if allowed is None else allowed))
        now = dict(self._files_in(after))
        # The kernel kept the command from these, so a change there is the Human's own.
        safe = [path for path in self._sealed if _identity(path.parent) == self._homes[path.parent]]
        undone = []
        for path in sorted(self._files.keys() | now.keys()):
            old, new = self._files.get(path), now.get(path) or _load(path)
            if old == new or is_under(path, safe):
                continue
            if allowed is not None and (new is None or (not new.unread and new.content in allowed)):
                continue
            is_same_place = old is not None and self._is_still_there(path)
            with suppress(OSError):
                if is_same_place or (new and not self._may_stay(after, path, new)):
                    _replace(path, old if old and is_same_place and not old.unread else None)
                    undone.append(path)
        return undone

    def _is_still_there(self, path: Path) -> bool:
        """A repository that was moved or removed whole takes its settings with it."""
        if path.name == ".git":
            return os.path.lexists(path) and not os.path.isdir(path)  # noqa: PTH112 (never raises)
        home = path.parent if path.parent in self._homes else path.parent.parent
        return _identity(home) == self._homes.get(home)

    def _may_stay(self, after: Survey, path: Path, file: _File) -> bool:
        if not self._before.is_complete and max(os.lstat(path).st_ctime, path.parent.stat().st_ctime) < self._started:
            return True  # It was out of sight before.
        was_moved_or_copied = any(old == file and known.name == path.name for known, old in self._files.items())
        if file.unread or not stat.S_ISREG(file.mode):
            return was_moved_or_copied
        if path.name == ".git":
            return target_of(path) in after.git_folders
        if path.name == "commondir":
            return path.parent.parent.name == "worktrees" and target_of(path) == path.parents[2] in after.git_folders
        is_config = path.name == "config" and path.parent in after.git_folders
        return was_moved_or_copied or (is_config and all(map(_HARMLESS_LINE.fullmatch, file.content.split(b"\n"))))

    def _files_in(self, found: Survey) -> Iterator[tuple[Path, _File]]:
        for setting in found.settings:
            if is_under(setting, self._fence):
                continue
            for path in _hooks_in(setting) or [setting]:
                if file := _load(path):
                    yield path, file


def _hooks_in(folder: Path) -> list[Path]:
    with suppress(OSError), folder_at(folder) as opened:
        # No hook has a dot in its name, which leaves out Git's samples and what was set aside.
        return [folder / name for name in os.listdir(opened) if "." not in name]  # noqa: PTH208
    return []


def _load(path: Path) -> _File | None:
    try:
        status = path.lstat()
        if stat.S_ISLNK(status.st_mode):
            return _File(os.fsencode(path.readlink()), status.st_mode)
    except OSError:
        return None
    # A folder that cannot be listed could hold anything, so it counts as a file that could not be read.
    if stat.S_ISDIR(status.st_mode) and os.access(path, os.R_OK):
        return None
    content = content_of(path)
    return _File(b"", status.st_mode, status.st_ctime_ns) if content is None else _File(content, status.st_mode)


def _has_other_names(path: Path) -> bool:
    with suppress(OSError):
        return path.is_file() and path.lstat().st_nlink > 1
    return False


def _identity(folder: Path) -> int | None:
    with suppress(OSError):
        return folder.lstat().st_ino
    return None


def _replace(path: Path, original: _File | None) -> None:
    if original and not os.path.lexists(path.parent):
        with folder_at(path.parent.parent) as above:
            os.mkdir(path.parent.name, dir_fd=above)
    if not os.access(path.parent, os.R_OK | os.W_OK) and path.parent.resolve() == path.parent:
        path.parent.chmod(path.parent.stat().st_mode | stat.S_IRWXU)
    with folder_at(path.parent) as folder:
        with suppress(FileNotFoundError):
            os.rename(path.name, f"{path.name}.{token_hex(2)}{_SET_ASIDE}", src_dir_fd=folder, dst_dir_fd=folder)
        if original and stat.S_ISLNK(original.mode):
            os.symlink(original.content, os.fsencode(path.name), dir_fd=folder)
        elif original:
            with open_new(path.name, folder) as file:
                os.fchmod(file.fileno(), stat.S_IMODE(original.mode))
                file.write(original.content)
