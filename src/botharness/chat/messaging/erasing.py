"""What deleting and purging do to Channels and messages. Source Events are named by their seqs."""

from pathlib import Path

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.messaging import admissions
from botharness.chat.messaging.records import ChannelId
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction

#: What stands in the Channel in place of a purged message.
TOMBSTONE = "[purged]"


def files_of(db: Reader, seqs: list[int], *, shared: bool) -> dict[str, str]:
    """The names of their attachments, by id: those that another message has too, or those that none has."""
    sql = f"""
        SELECT id, name FROM attachments WHERE id IN (SELECT file_id FROM event_files WHERE event_seq {AMONG})
        AND EXISTS (SELECT 1 FROM event_files WHERE file_id = id AND NOT event_seq {AMONG}) = ?2 ORDER BY rowid"""
    return dict(db.rows(sql, (to_json(seqs), shared)))


def own_channels(db: Reader, slug: Slug) -> list[ChannelId]:
    sql = """
        SELECT id FROM channels WHERE type != 'group'
        AND (bot_slug = ?1 OR id IN (SELECT channel_id FROM channel_members WHERE bot_slug = ?1)) ORDER BY id"""
    return db.column(sql, (slug,))


def empty(tx: Transaction, seqs: list[int]) -> None:
    """Who wrote each, when and where all stay, so that replies, cursors and repeats of its id still work."""
    admissions.purge(tx, seqs)
    chosen = (to_json(seqs),)
    tx.execute(f"DELETE FROM event_files WHERE event_seq {AMONG}", chosen)
    tx.execute(f"DELETE FROM human_mentions WHERE event_seq {AMONG}", chosen)
    columns = tx.column("SELECT name FROM pragma_table_info('source_events') WHERE type = 'TEXT'")
    emptied = "".join(f', "{column}" = NULL' for column in columns if column not in ("id", "at", "author", "body"))
    tx.execute(f"UPDATE source_events SET body = ?2{emptied} WHERE seq {AMONG}", (*chosen, TOMBSTONE))


def move_admissions(tx: Transaction, channel_id: ChannelId, leaving: Slug | None) -> None:
    sql = "SELECT DISTINCT bot_slug FROM admissions WHERE channel_id = ? AND bot_slug IS NOT ?"
    for slug in tx.column(sql, (channel_id, leaving)):
        admissions.move_to_dm(tx, slug, channel_id)


def delete(tx: Transaction, channel_ids: list[ChannelId], seqs: list[int]) -> None:
    tx.execute(f"UPDATE source_events SET reply_to = NULL WHERE reply_to {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM source_events WHERE seq {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM channels WHERE id {AMONG}", (to_json(channel_ids),))


def delete_unsent_files(tx: Transaction, profile: Profile, slug: Slug) -> list[Path]:
    sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT file_id FROM event_files)"
    return attachments.delete(tx, profile, tx.column(sql, (to_json(attachments.disown(tx, slug)),)))


def drop_cards(tx: Transaction, slug: Slug) -> None:
    """Once the Bot's Sessions are gone. A card cannot be drawn without its decision. The message stays, as its text."""
    orphaned = "card ->> 'sessionId' NOT IN (SELECT id FROM sessions) OR card ->> 'botSlug' = ?"
    tx.execute(f"UPDATE source_events SET card = NULL WHERE card IS NOT NULL AND ({orphaned})", (slug,))
