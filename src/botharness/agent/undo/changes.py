"""The changes in the store, and their edits."""

import json
import os
from collections.abc import Collection, Iterable
from typing import NamedTuple

from botharness.agent.undo import git_folders
from botharness.agent.undo.records import ChangedFile, ChangeId, Doubt, FolderChange
from botharness.agent.undo.versions import ABSENT, Edit, Version
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.sentences import encodable
from botharness.core.transaction import Reader, Transaction

_MOST_LISTED, _MOST_FILES = 200, 1000
_EDITS = "SELECT path, before_mode, before_digest, before_stamp, after_mode, after_digest, after_stamp FROM edits"
#: What is not kept can still be moved back, if it was only moved.
_IS_LOST = """
    (before_digest IS NULL OR before_digest IN (SELECT repository FROM members WHERE digest IS NULL))
    AND before_stamp NOT IN (
        SELECT after_stamp FROM edits WHERE change_id = ?1 AND (
            after_digest IS NULL
            OR (NOT before_mode AND after_digest IN (SELECT repository FROM members WHERE digest IS NULL))))"""


class Unfinished(NamedTuple):
    id: ChangeId
    slug: Slug
    channel_id: ChannelId | None
    running: list[str]


def begin(tx: Transaction, change_id: ChangeId, slug: Slug, at: Timestamp, *, is_job: bool) -> None:
    sql = "INSERT INTO changes (id, slug, at, is_job) VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET at = excluded.at"
    tx.execute(sql, (change_id, slug, at, is_job))


def set_running(tx: Transaction, change_id: ChangeId, paths: list[str]) -> None:
    tx.execute("UPDATE changes SET running = ? WHERE id = ?", (json.dumps(paths), change_id))


def set_channel(tx: Transaction, change_id: ChangeId, channel_id: ChannelId) -> None:
    tx.execute("UPDATE changes SET channel_id = ? WHERE id = ?", (channel_id, change_id))


def set_undone(tx: Transaction, change_id: ChangeId, undone: bool) -> None:
    tx.execute("UPDATE changes SET undone = ? WHERE id = ?", (undone, change_id))


def add(tx: Transaction, change_id: ChangeId, edit: Edit, *, uncertain: bool, doubt: Doubt | None = None) -> None:
    """Edits of one path add up, unless someone else's came between them: undoing goes back only as far as theirs."""
    # A call that was running when its change was undone gives the change something to undo again.
    if not tx.execute("UPDATE changes SET uncertain = uncertain OR ?, undone = 0 WHERE id = ?", (uncertain, change_id)):
        return  # It was purged meanwhile.
    key = (change_id, os.fsencode(edit.path))
    if edit.after.digest:
        tx.execute("INSERT OR IGNORE INTO by_bots VALUES (?)", (edit.after.digest,))
    for earlier in _edits(tx.rows(f"{_EDITS} WHERE change_id = ? AND path = ?", key)):
        doubted = tx.value("SELECT reason FROM doubts JOIN edits USING (number) WHERE change_id = ? AND path = ?", key)
        tx.execute("DELETE FROM edits WHERE change_id = ? AND path = ?", key)
        edit, doubt = _added_up(tx, earlier, doubted, edit, doubt)
    if not edit.before.matches(edit.after):
        row = (*key, *edit.before, *edit.after, edit.is_bare_folder)
        tx.execute("INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)", row)
        if doubt and edit.after != ABSENT and not edit.is_bare_folder:
            tx.execute("INSERT INTO doubts VALUES (last_insert_rowid(), ?)", (doubt,))


def _added_up(
    db: Reader, earlier: Edit, doubted: Doubt | None, edit: Edit, doubt: Doubt | None
) -> tuple[Edit, Doubt | None]:
    both, follows = edit._replace(before=earlier.before), earlier.after.matches(edit.before)
    if earlier.is_repository:
        follows = not git_folders.has_work(*(git_folders.members(db, each) for each in (edit.before, earlier.after)))
        if earlier.before.is_repository:  # Its history is nowhere else.
            return both, doubt or doubted or (None if follows else "saved-meanwhile")
    if follows and (doubt or not doubted or (doubted == "moved-in" and earlier.before != ABSENT)):
        return both, doubt or doubted
    return edit, doubt


def clear_doubts(tx: Transaction, change_id: ChangeId, renamed: Collection[str]) -> None:
    """About what the change only moved within the Grants. `renamed` are known to have kept their inodes."""
    if doubted := doubts(tx, change_id):
        all_edits = edits(tx, change_id)
        sources = [each.before for each in all_edits if each.before != ABSENT]
        contents, inodes = {each.digest for each in sources} - {None}, {each.inode for each in sources}
        for path, before, after in all_edits:
            is_arrival = doubted.get(path) == "moved-in" or (path in doubted and after.is_repository)
            is_own = path in renamed and after.inode in inodes
            if is_arrival and (is_own or (after.digest in contents and after.digest != before.digest)):
                sql = "DELETE FROM doubts WHERE number = (SELECT number FROM edits WHERE change_id = ? AND path = ?)"
                tx.execute(sql, (change_id, os.fsencode(path)))


def doubts(db: Reader, change_id: ChangeId) -> dict[str, Doubt]:
    rows = db.rows("SELECT path, reason FROM doubts JOIN edits USING (number) WHERE change_id = ?", (change_id,))
    return {os.fsdecode(path): reason for path, reason in rows}


def lost(db: Reader, change_id: ChangeId) -> list[str]:
    """The paths that cannot be put back."""
    sql = f"SELECT path FROM edits WHERE change_id = ?1 AND {_IS_LOST} ORDER BY path"
    return [os.fsdecode(path) for path in db.column(sql, (change_id,))]


def finish(tx: Transaction, change_id: ChangeId) -> None:
    tx.execute("UPDATE changes SET finished = 1, running = '[]' WHERE id = ?", (change_id,))
    tx.execute("DELETE FROM changes WHERE id = ? AND id NOT IN (SELECT change_id FROM edits)", (change_id,))


def unfinished(db: Reader) -> list[Unfinished]:
    rows = db.rows("SELECT id, slug, channel_id, running FROM changes WHERE NOT finished ORDER BY at")
    return [Unfinished(change_id, slug, channel, json.loads(running)) for change_id, slug, channel, running in rows]


def owners(db: Reader) -> set[Slug]:
    return set(db.column("SELECT slug FROM changes WHERE id IN (SELECT change_id FROM edits)"))


def of_bot(db: Reader, slug: Slug) -> list[FolderChange]:
    return [get(db, slug, change_id) for change_id in _newest(db, slug, "true")]


def latest(db: Reader, slug: Slug) -> ChangeId:
    """Not that of a job that is still running, since it gathers whatever the Human edits meanwhile."""
    if found := _newest(db, slug, "NOT undone AND (finished OR NOT is_job)"):
        return found[0]
    raise NotFound("There is no change to undo.")


def count_since(db: Reader, slug: Slug, since: Timestamp) -> int:
    sql = "SELECT count(*) FROM changes WHERE slug = ? AND at >= ? AND id IN (SELECT change_id FROM edits)"
    return int(db.value(sql, (slug, since)))


def file_count(db: Reader, change_id: ChangeId) -> int:
    sql = "SELECT coalesce(nullif(sum(NOT is_bare_folder), 0), count(*)) FROM edits WHERE change_id = ?"
    return int(db.value(sql, (change_id,)))


def get(db: Reader, slug: Slug, change_id: ChangeId) -> FolderChange:
    if not (row := db.row("SELECT at, uncertain, undone FROM changes WHERE id = ? AND slug = ?", (change_id, slug))):
        raise NotFound("That change is unknown, or no longer kept.")
    at, uncertain, undone = row
    return FolderChange(
        change_id, at, file_count(db, change_id), len(lost(db, change_id)), bool(uncertain), bool(undone)
    )


def files(db: Reader, change_id: ChangeId) -> list[ChangedFile]:
    sql = f"""
        SELECT number, path, before_mode, after_mode, {_IS_LOST} AS is_lost, reason
        FROM edits LEFT JOIN doubts USING (number) WHERE change_id = ?1
        AND is_bare_folder = (SELECT min(is_bare_folder) FROM edits WHERE change_id = ?1)
        ORDER BY is_lost DESC, path LIMIT {_MOST_FILES}"""
    return [
        ChangedFile(
            number,
            encodable(os.fsdecode(path)),
            "modified" if was and now else "deleted" if was else "added",
            not is_lost,
            doubt,
        )
        for number, path, was, now, is_lost, doubt in db.rows(sql, (change_id,))
    ]


def edits(db: Reader, change_id: ChangeId) -> list[Edit]:
    return _edits(db.rows(f"{_EDITS} WHERE change_id = ? ORDER BY path", (change_id,)))


def edit(db: Reader, change_id: ChangeId, number: int) -> Edit:
    for found in _edits(db.rows(f"{_EDITS} WHERE change_id = ? AND number = ?", (change_id, number))):
        return found
    raise NotFound("That change has no such file.")


def _newest(db: Reader, slug: Slug, condition: str) -> list[ChangeId]:
    sql = f"""
        SELECT id FROM changes WHERE slug = ? AND {condition} AND id IN (SELECT change_id FROM edits)
        ORDER BY at DESC, rowid DESC LIMIT {_MOST_LISTED}"""
    return db.column(sql, (slug,))


def _edits(rows: Iterable[tuple[bytes, int, bytes | None, str, int, bytes | None, str]]) -> list[Edit]:
    return [Edit(os.fsdecode(row[0]), Version(*row[1:4]), Version(*row[4:])) for row in rows]
