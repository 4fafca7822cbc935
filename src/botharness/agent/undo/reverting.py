"""Puts paths back as they were, following no link, and only where nobody has changed them since. Blocks."""

import errno
import hashlib
import os
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, suppress
from functools import partial
from pathlib import Path

from botharness.agent.undo.records import LeftFile
from botharness.agent.undo.store import Store
from botharness.agent.undo.versions import ABSENT, Edit, Version, stamp_of
from botharness.core.ids import new_id
from botharness.core.sentences import encodable
from botharness.engine.files.opening import open_new
from botharness.engine.files.paths import folder_at
from botharness.engine.files.roots import Place, Root

_EMPTY = hashlib.sha256().digest()


def revert(store: Store, edits: Sequence[Edit], now: Mapping[str, Version]) -> tuple[list[str], list[LeftFile]]:
    """`edits` are in order of path. Nothing is replaced or removed unless the store has it."""
    left: dict[str, LeftFile] = {}
    due = []
    for edit in edits:
        if (current := now.get(edit.path, ABSENT)).matches(edit.before):
            continue
        if current.matches(edit.after):
            due.append(edit._replace(after=current))
        else:
            left[edit.path] = LeftFile(encodable(edit.path), "changed-since")
    moves = _moves(due)
    moved = {*moves, *moves.values()}
    for edit in due:
        is_whole = (edit.before.is_kept and edit.after.is_kept) or _is_only_mode(edit)
        if not is_whole and edit.path not in moved:
            left[edit.path] = LeftFile(encodable(edit.path), "not-kept")
    for path in _only_copies(edits, due, set(left), now):
        left[path] = LeftFile(encodable(path), "only-copy")
    plain = [edit for edit in due if edit.path not in left and edit.path not in moved]

    def attempt(path: str, step: Callable[[], object]) -> None:
        try:
            if path not in left:
                step()
        except OSError as error:
            is_taken = error.errno in (errno.ENOTEMPTY, errno.EEXIST, errno.ENOTDIR)
            left[path] = LeftFile(encodable(path), "changed-since" if is_taken else "failed")

    for edit in plain:
        if _is_only_mode(edit) and edit.before.is_folder:  # Or it may not let its files be put back.
            attempt(edit.path, partial(_set_mode, edit.path, edit.before.mode | stat.S_IRWXU))
    for path, source in moves.items():
        attempt(path, partial(_move, source, path))
    # All that goes comes first: where case is ignored, a file may come back under what is the same name.
    for edit in reversed(plain):
        if edit.after != ABSENT and (edit.before == ABSENT or edit.before.is_folder != edit.after.is_folder):
            attempt(edit.path, partial(_remove, edit.path, edit.after))
    for edit in plain:
        if edit.before != ABSENT and not _is_only_mode(edit):
            attempt(edit.path, partial(_create, store, edit.path, edit.before, edit.after))
    for edit in reversed(plain):
        if edit.before.is_folder or _is_only_mode(edit):
            attempt(edit.path, partial(_set_mode, edit.path, edit.before.mode))

    has_files = not all(edit.is_bare_folder for edit in edits)
    told = {edit.path for edit in edits if not (has_files and edit.is_bare_folder)}
    restored = [encodable(edit.path) for edit in due if edit.path in told and edit.path not in left]
    return restored, [each for path, each in sorted(left.items()) if path in told]


def _is_only_mode(edit: Edit) -> bool:
    before, after = edit.before, edit.after
    return stat.S_IFMT(before.mode) == stat.S_IFMT(after.mode) and before.matches(after._replace(mode=before.mode))


def _only_copies(
    edits: Sequence[Edit], due: Sequence[Edit], left: set[str], now: Mapping[str, Version]
) -> Iterator[str]:
    """Files that were moved or copied from a path that is left alone. What they hold would then be nowhere."""
    holders: defaultdict[bytes | None, list[Edit]] = defaultdict(list)
    for edit in due:
        if edit.path not in left and edit.after.digest not in (None, b"", _EMPTY, edit.before.digest):
            holders[edit.after.digest].append(edit)
    staying = [edit for edit in edits if edit.path in left]
    while staying:
        edit = staying.pop()
        if edit.before.digest != now.get(edit.path, ABSENT).digest:
            copies = holders.pop(edit.before.digest, [])
            staying += copies
            yield from (copy.path for copy in copies)


def _moves(edits: Sequence[Edit]) -> dict[str, str]:
    """For what is not kept and was only moved: where it is now, by where it was."""

    def identity(path: str, version: Version) -> tuple[int, str, str]:
        # A folder's stamp is only its inode, which a new folder may have been given.
        return version.mode, version.stamp, Path(path).name if version.is_folder else ""

    added = {identity(each.path, each.after): each for each in edits if each.before == ABSENT}
    pairs = ((each, added.pop(identity(each.path, each.before), None)) for each in edits if each.after == ABSENT)
    return {gone.path: come.path for gone, come in pairs if come and not (gone.before.is_kept and come.after.is_kept)}


def _parent_of(path: str, *, create: bool = False) -> AbstractContextManager[int]:
    return Place(Path(path), Root(Path("/"), writable=True), None).open_folder(Path(path).parent, create=create)


def _require_still(folder: int, path: str, seen: Version) -> None:
    """Undoing many files takes a while, and a person may save one of them meanwhile."""
    with suppress(FileNotFoundError):
        if stamp_of(os.stat(Path(path).name, dir_fd=folder, follow_symlinks=False)) != seen.stamp:
            raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), path)


def _move(source: str, target: str) -> None:
    with _parent_of(source) as old, _parent_of(target, create=True) as new:
        _require_still(new, target, ABSENT)
        os.rename(Path(source).name, Path(target).name, src_dir_fd=old, dst_dir_fd=new)


def _remove(path: str, version: Version) -> None:
    with _parent_of(path) as folder:
        _require_still(folder, path, version)
        (os.rmdir if version.is_folder else os.unlink)(Path(path).name, dir_fd=folder)


def _set_mode(path: str, mode: int) -> None:
    with folder_at(Path(path).parent) as folder:
        if not stat.S_ISLNK(os.stat(Path(path).name, dir_fd=folder, follow_symlinks=False).st_mode):
            os.chmod(Path(path).name, stat.S_IMODE(mode), dir_fd=folder, follow_symlinks=False)


def _create(store: Store, path: str, version: Version, replaced: Version) -> None:
    """A file is replaced in one step, so a crash leaves the old content or the new."""
    name, draft = Path(path).name, f".botharness-{new_id()}"
    with _parent_of(path, create=True) as folder:
        if version.is_folder:
            with suppress(FileExistsError):
                os.mkdir(name, 0o700, dir_fd=folder)
            return
        assert version.digest
        try:
            if stat.S_ISLNK(version.mode):
                os.symlink(store.content(version.digest), draft, dir_fd=folder)
            else:
                with open_new(draft, folder, 0o600) as file:
                    file.write(store.content(version.digest))
                    os.fchmod(file.fileno(), stat.S_IMODE(version.mode))
            _require_still(folder, path, replaced)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        finally:
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=folder)
