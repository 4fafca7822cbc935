"""What deleting and purging do to Channels and messages. Source Events are named by their seqs."""

from collections.abc import Sequence
from pathlib import Path

from botharness.bots.identity.store import Slug
from botharness.chat.attachments import store as attachments
from botharness.chat.messaging import admissions, channels
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.errors import InvalidInput, NotFound
from botharness.core.profile import Profile
from botharness.core.records import to_json
from botharness.core.transaction import AMONG, Reader, Transaction

#: What stands in the Channel in place of a purged message.
TOMBSTONE = "[purged]"


def chosen(db: Reader, channel_id: ChannelId, message_ids: Sequence[EventId] | None) -> list[int]:
    channels.get(db, channel_id)
    sql = "SELECT id, seq FROM placements JOIN source_events ON seq = event_seq WHERE channel_id = ?2"
    if message_ids is None:
        seqs = dict(db.rows(f"{sql} AND body != ?1", (TOMBSTONE, channel_id)))
    else:
        seqs = dict(db.rows(f"{sql} AND id {AMONG}", (to_json(message_ids), channel_id)))
        if missing := set(message_ids) - seqs.keys():
            raise NotFound("This Channel has no message {missing!r}.", missing=min(missing))
    if not seqs:
        raise InvalidInput("There is no message to purge.")
    return sorted(seqs.values())


def readers(db: Reader, seqs: list[int]) -> list[Slug]:
    """Members can read a Channel without being sent it, and those who have left were members once."""
    sql = f"""
        WITH places AS (SELECT DISTINCT channel_id FROM placements WHERE event_seq {AMONG})
        SELECT slug FROM bots WHERE slug IN (
            SELECT bot_slug FROM channel_members WHERE channel_id IN places
            UNION SELECT bot_slug FROM admissions WHERE event_seq {AMONG} OR (channel_id IN places AND event_seq >= ?2)
            UNION SELECT coalesce(author ->> 'slug', notice ->> 'botSlug')
                FROM placements JOIN source_events ON seq = event_seq WHERE channel_id IN places AND seq >= ?2
        ) ORDER BY rowid"""
    return db.column(sql, (to_json(seqs), seqs[0]))


def only_in(db: Reader, going: list[ChannelId], slug: Slug | None) -> list[int]:
    """Source Events that are in these Channels and no other, or in none and for this Bot alone."""
    sql = f"""
        SELECT seq FROM (
            SELECT event_seq AS seq FROM placements WHERE channel_id {AMONG}
            UNION SELECT event_seq FROM admissions a WHERE bot_slug = ?2
                AND NOT EXISTS (SELECT 1 FROM admissions WHERE event_seq = a.event_seq AND bot_slug != ?2)
        ) WHERE NOT EXISTS (SELECT 1 FROM placements WHERE event_seq = seq AND NOT channel_id {AMONG})
        ORDER BY seq"""
    return db.column(sql, (to_json(going), slug))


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
    among = (to_json(seqs),)
    tx.execute(f"DELETE FROM event_files WHERE event_seq {AMONG}", among)
    tx.execute(f"DELETE FROM human_mentions WHERE event_seq {AMONG}", among)
    columns = tx.column("SELECT name FROM pragma_table_info('source_events') WHERE type = 'TEXT'")
    emptied = "".join(f', "{column}" = NULL' for column in columns if column not in ("id", "at", "author", "body"))
    tx.execute(f"UPDATE source_events SET body = ?2{emptied} WHERE seq {AMONG}", (*among, TOMBSTONE))


def move_admissions(tx: Transaction, channel_id: ChannelId, leaving: Slug | None) -> None:
    sql = "SELECT DISTINCT bot_slug FROM admissions WHERE channel_id = ? AND bot_slug IS NOT ?"
    for slug in tx.column(sql, (channel_id, leaving)):
        admissions.move_to_dm(tx, slug, channel_id)


def delete_messages(tx: Transaction, seqs: list[int]) -> None:
    tx.execute(f"UPDATE source_events SET reply_to = NULL WHERE reply_to {AMONG}", (to_json(seqs),))
    tx.execute(f"DELETE FROM source_events WHERE seq {AMONG}", (to_json(seqs),))


def delete_channels(tx: Transaction, channel_ids: list[ChannelId]) -> None:
    tx.execute(f"DELETE FROM channels WHERE id {AMONG}", (to_json(channel_ids),))


def delete_unsent_files(tx: Transaction, profile: Profile, slug: Slug) -> list[Path]:
    sql = "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT file_id FROM event_files)"
    return attachments.delete(tx, profile, tx.column(sql, (to_json(attachments.disown(tx, slug)),)))


def cards_of(db: Reader, slug: Slug) -> list[int]:
    sql = """
        SELECT seq FROM source_events WHERE card IS NOT NULL
        AND (card ->> 'sessionId' IN (SELECT id FROM sessions WHERE owner = ?1) OR card ->> 'botSlug' = ?1)"""
    return db.column(sql, (slug,))


def drop_cards(tx: Transaction, seqs: list[int]) -> None:
    """A card cannot be drawn once its decision has gone with its Bot. The message stays, as its text."""
    tx.execute(f"UPDATE source_events SET card = NULL WHERE seq {AMONG}", (to_json(seqs),))
