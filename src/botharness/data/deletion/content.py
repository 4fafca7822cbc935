"""Queries and steps that deleting and purging share. A set of Source Events is passed to SQL as a JSON array."""

from pathlib import Path

from botharness.chat.attachments import store as attachments
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction

AMONG = "IN (SELECT value FROM json_each(?1))"


def files_of(db: Reader, seqs: list[int], *, shared: bool) -> dict[str, str]:
    """The names of their attachments, by id: those that another message has too, or those that none has."""
    sql = f"""
        SELECT id, name FROM attachments WHERE id IN (SELECT file_id FROM event_files WHERE event_seq {AMONG})
        AND EXISTS (SELECT 1 FROM event_files WHERE file_id = id AND NOT event_seq {AMONG}) = ?2 ORDER BY rowid"""
    return dict(db.rows(sql, (to_json(seqs), shared)))


def delete_files(tx: Transaction, profile: Profile, file_ids: list[str]) -> list[Path]:
    tx.execute(f"DELETE FROM attachments WHERE id {AMONG}", (to_json(file_ids),))
    return [attachments.home(profile) / file_id for file_id in file_ids]
