"""A `.git` folder is one version, since only the whole of it is a repository. Blocks.

The copy follows every file in it, but there is an edit only when a repository comes, goes or loses history. Commits,
`git gc` and the like make none.
"""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from botharness.agent.undo.links import OBJECT_PATH
from botharness.agent.undo.store import WITHIN, Store
from botharness.agent.undo.versions import ABSENT, REPOSITORY, Edit, Version, is_linked
from botharness.core.transaction import Reader, Transaction

#: All that is in a Git folder, by its path from there, as in "/HEAD".
Members = Mapping[str, Version]

#: Git removes none of these.
_VITAL = ("", "/HEAD", "/index", "/packed-refs", "/objects", "/refs", "/refs/heads")
#: An editor's `git status` or `git fetch` writes these. They hold nobody's work that is not also an object or a ref.
_VOLATILE = re.compile(r"/(?:index|sharedindex\.\w+|FETCH_HEAD|ORIG_HEAD|COMMIT_EDITMSG|gc\.\w+)\Z")
_OBJECT_ID = re.compile(rb"^(?:[0-9a-f]{64}|[0-9a-f]{40})\b", re.MULTILINE)


def folder_of(path: str) -> str | None:
    """The `.git` that it is, or is in."""
    above, git, _ = f"{path}/".partition("/.git/")
    return f"{above}/.git" if git else None


def gathered(store: Store, tx: Transaction, edits: list[Edit]) -> Iterator[Edit]:
    """The same edits, with one or none for each Git folder. The copy has them already."""
    inside: defaultdict[str, dict[str, Edit]] = defaultdict(dict)
    for edit in edits:
        if folder := folder_of(edit.path):
            inside[folder][edit.path.removeprefix(folder)] = edit
        else:
            yield edit
    for folder, changed in inside.items():
        if _is_being_changed(tx, folder) or _is_drastic(store, tx, folder, changed):
            after = _last_seen(tx, folder)
            before = after | {name: edit.before for name, edit in changed.items()}
            yield Edit(folder, _saved(tx, before), _saved(tx, after))


def members(db: Reader, version: Version) -> Members:
    rows = db.rows("SELECT name, mode, digest, stamp FROM members WHERE repository = ?", (version.digest,))
    return {os.fsdecode(name): Version(*rest) for name, *rest in rows}


def members_in(seen: Mapping[str, Version], folder: str) -> Members:
    return _lasting({path.removeprefix(folder): each for path, each in seen.items() if folder_of(path) == folder})


def version_of(held: Members) -> Version:
    if not (top := held.get("", ABSENT)).is_listed:
        return top
    listing = [(name, each.mode, each.stamp if each.digest is None else each.digest) for name, each in held.items()]
    return top._replace(digest=REPOSITORY + hashlib.sha256(repr(sorted(listing)).encode()).digest())


def has_work(held: Members, *known: Members) -> bool:
    """Whether it has an object, a ref or a setting that is in none of the known versions."""
    return any(
        not (each.is_folder or _VOLATILE.search(name) or any(each.matches(one.get(name, ABSENT)) for one in known))
        for name, each in held.items()
    )


def has_new_objects(db: Reader, edit: Edit) -> bool:
    return any(map(OBJECT_PATH.search, members(db, edit.after).keys() - members(db, edit.before).keys()))


def _lasting(held: Members) -> Members:
    """A lock that was put back would stop every Git command."""
    return {name: each for name, each in held.items() if each != ABSENT and not name.endswith(".lock")}


def _saved(tx: Transaction, held: Members) -> Version:
    version = version_of(held := _lasting(held))
    if version.is_repository:
        for name, each in held.items():
            tx.execute(
                "INSERT OR REPLACE INTO members VALUES (?, ?, ?, ?, ?)", (version.digest, os.fsencode(name), *each)
            )
    return version


def _last_seen(db: Reader, folder: str) -> dict[str, Version]:
    rows = db.rows(f"SELECT path, mode, digest, stamp FROM files WHERE {WITHIN}", (os.fsencode(folder),))
    return {os.fsdecode(path).removeprefix(folder): Version(*rest) for path, *rest in rows}


def _is_being_changed(db: Reader, folder: str) -> bool:
    """What a Turn goes on to do in a repository that it made or damaged belongs to that edit."""
    sql = "SELECT 1 FROM edits WHERE path = ? AND change_id IN (SELECT id FROM changes WHERE NOT (finished OR is_job))"
    return bool(db.value(sql, (os.fsencode(folder),)))


def _is_drastic(store: Store, db: Reader, folder: str, changed: Mapping[str, Edit]) -> bool:
    if "" in changed or any(changed[name].after == ABSENT for name in changed.keys() & _VITAL):
        return True
    objects = {name: edit for name, edit in changed.items() if OBJECT_PATH.search(name) or name.endswith(".idx")}
    lost = [edit for edit in objects.values() if edit.before != ABSENT and not _is_written_again(edit)]
    if not lost:
        return False
    is_repacked = any(name.endswith(".pack") and edit.after != ABSENT for name, edit in objects.items())
    return not is_repacked or any(edit.after != ABSENT for edit in lost) or _lacks_a_tip(store, db, folder, changed)


def _is_written_again(edit: Edit) -> bool:
    """`git gc` puts a new file in place of one that has the same name and content. `git add` may renew its time."""
    was, now = edit.before.stamp.split(), edit.after.stamp.split()
    is_copied = edit.before.is_kept and not is_linked(edit.before.digest)  # So its content is known to differ.
    return not is_copied and (was[:1] != now[:1] or not edit.before.is_kept) and was[1:2] == now[1:2]


def _lacks_a_tip(store: Store, db: Reader, folder: str, changed: Mapping[str, Edit]) -> bool:
    """Whether a ref has left a commit that is now gone, as when a new repository was made in the old one's place."""

    def content(version: Version) -> bytes:
        return store.content(version.digest) if version.digest and not is_linked(version.digest) else b""

    refs = [edit for name, edit in changed.items() if name.startswith(("/refs/", "/packed-refs", "/HEAD"))]
    left = {tip.decode() for edit in refs for tip in _OBJECT_ID.findall(content(edit.before))}
    left -= {tip.decode() for edit in refs for tip in _OBJECT_ID.findall(content(edit.after))}
    held = _last_seen(db, folder)
    packed = {bytes.fromhex(tip) for tip in left if f"/objects/{tip[:2]}/{tip[2:]}" not in held}
    for name, each in held.items():
        if packed and name.endswith(".idx"):
            index = content(each)
            packed = {tip for tip in packed if tip not in index}
    return bool(packed)
