"""Puts paths back as they were, following no link, and only where nobody has changed them since. Blocks."""

import errno
import hashlib
import stat
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from botharness.agent.undo import git_folders, restoring
from botharness.agent.undo.git_folders import Members
from botharness.agent.undo.records import Doubt, LeftFile
from botharness.agent.undo.store import Store
from botharness.agent.undo.versions import ABSENT, Edit, Version, is_linked
from botharness.core.sentences import encodable

_EMPTY = hashlib.sha256().digest()


def revert(
    store: Store, edits: Sequence[Edit], now: Mapping[str, Version], doubts: Mapping[str, Doubt]
) -> tuple[list[str], list[LeftFile]]:
    """`edits` are in order of path. Nothing is replaced or removed unless the store has it."""
    left: dict[str, LeftFile] = {}
    due = []
    for edit in edits:
        current, is_as_left = _current(store, edit, now)
        if current.matches(edit.before):
            continue
        if not is_as_left:
            left[edit.path] = LeftFile(encodable(edit.path), "changed-since")
        elif edit.path in doubts:
            left[edit.path] = LeftFile(encodable(edit.path), doubts[edit.path])
        else:
            due.append(Edit(edit.path, _as_kept(store, edit.before), current))
    moves = _moves(due)
    moved = {*moves, *moves.values()}
    for edit in due:
        is_whole = (edit.before.is_kept and edit.after.is_kept) or _is_only_mode(edit)
        if not is_whole and edit.path not in moved:
            left[edit.path] = LeftFile(encodable(edit.path), "not-kept")
    for path in _only_copies(edits, due, set(left), now):
        left[path] = LeftFile(encodable(path), "only-copy")
    if any(each.reason == "not-kept" for each in left.values()):
        # A large file may be what the lost one became, when that was moved and written to, or converted.
        for edit in due:
            if is_linked(edit.after.digest) and not any(edit.after.matches(other.before) for other in due):
                left.setdefault(edit.path, LeftFile(encodable(edit.path), "only-copy"))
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
            attempt(edit.path, partial(restoring.set_mode, edit.path, edit.before.mode | stat.S_IRWXU))
    for path, source in moves.items():
        attempt(path, partial(restoring.move, source, path))
    # All that goes comes first: where case is ignored, a file may come back under what is the same name.
    for edit in reversed(plain):
        if edit.after.is_repository and not edit.before.is_repository:
            attempt(edit.path, partial(restoring.swap_repository, store, edit.path, {}, now))
        elif edit.after != ABSENT and (edit.before == ABSENT or edit.before.is_folder != edit.after.is_folder):
            attempt(edit.path, partial(restoring.remove, edit.path, edit.after))
    for edit in plain:
        if edit.before.is_repository:
            attempt(edit.path, partial(restoring.swap_repository, store, edit.path, _members(store, edit.before), now))
        elif edit.before != ABSENT and not _is_only_mode(edit):
            attempt(edit.path, partial(restoring.create, store, edit.path, edit.before, edit.after))
    for edit in reversed(plain):
        if edit.before.is_folder or _is_only_mode(edit):
            attempt(edit.path, partial(restoring.set_mode, edit.path, edit.before.mode))

    has_files = not all(edit.is_bare_folder for edit in edits)
    told = {edit.path for edit in edits if not (has_files and edit.is_bare_folder)}
    restored = [encodable(edit.path) for edit in due if edit.path in told and edit.path not in left]
    return restored, [each for path, each in sorted(left.items()) if path in told]


def _members(store: Store, version: Version) -> Members:
    with store.transaction() as tx:
        return git_folders.members(tx, version)


def _current(store: Store, edit: Edit, now: Mapping[str, Version]) -> tuple[Version, bool]:
    """What is at the path, and whether that is what the edit left. A repository is, if nobody has worked in it."""
    current = now.get(edit.path, ABSENT)
    if not edit.is_repository or not (current.is_listed or current == ABSENT):
        # A link goes with its file if no edit names it or the disk is nearly full. Then Redo could not bring it back.
        is_held = not is_linked(current.digest) or (edit.after.is_kept and store.disk_room() >= 0)
        return current if is_held else current._replace(digest=None), current.matches(edit.after)
    held = git_folders.members_in(now, edit.path)
    is_as_left = not git_folders.has_work(held, _members(store, edit.before), _members(store, edit.after))
    version = git_folders.version_of(held)
    is_kept = all(each.is_kept for each in held.values())
    return version if is_kept or version == edit.before else version._replace(digest=None), is_as_left


def _as_kept(store: Store, version: Version) -> Version:
    held = _members(store, version).values() if version.is_repository else [version]
    is_whole = all(each.digest is not None and store.has(each.digest) for each in held)
    return version if is_whole else version._replace(digest=None)


def _is_only_mode(edit: Edit) -> bool:
    before, after = edit.before, edit.after
    if before.is_folder and edit.path.endswith("/.git"):
        return False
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
