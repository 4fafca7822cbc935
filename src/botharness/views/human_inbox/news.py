"""What was said to the Human, and what else they have not read. Nothing here grows with the number of messages."""

from botharness.chat.messaging import read_positions, timeline
from botharness.core.transaction import Reader, Transaction
from botharness.views.human_inbox.items import AttentionItem, AttentionPage, Wanted, seq_at

HUMANS_CHANNELS = "c.type IN ('dm', 'group') AND c.disbanded_at IS NULL"

_MOST_COUNTED = 100
_READ = "LEFT JOIN read_positions r ON r.channel_id = c.id"
_SHOWN = "NOT EXISTS (SELECT 1 FROM inbox_dismissals WHERE item_id = '{}:' || e.id)"
_UNREAD_MENTIONS = "human_mentions m WHERE m.channel_id = c.id AND m.revision > coalesce(r.revision, 0)"

#: One row for each Channel with something unread besides mentions. Its message is the latest such, so that a
#: dismissal lasts until there is another. A message counts as unread where the Channel's tally steps up.
_OTHER_UNREAD = f"""
    FROM channels c {_READ} CROSS JOIN placements p ON p.channel_id = c.id AND p.revision = (
        SELECT o.revision FROM placements o WHERE o.channel_id = c.id AND o.revision > coalesce(r.revision, 0)
        AND o.tally > coalesce((SELECT tally FROM placements WHERE channel_id = c.id AND revision = o.revision - 1), 0)
        AND NOT EXISTS (SELECT 1 FROM human_mentions WHERE event_seq = o.event_seq) ORDER BY o.revision DESC LIMIT 1
    ) CROSS JOIN source_events e ON e.seq = p.event_seq
    WHERE {HUMANS_CHANNELS} AND c.tally > coalesce(r.tally, 0) AND {_SHOWN.format("unread")}"""


def mentions(db: Reader, wanted: Wanted) -> AttentionPage:
    """Read or not."""
    # Within a Channel the two orders are one, and its index has only the first.
    order = "m.revision" if wanted.channel_id else "m.event_seq"
    sql = f"""
        SELECT m.event_seq, m.kind, c.id, m.revision, m.revision > coalesce(r.revision, 0)
        FROM human_mentions m CROSS JOIN channels c ON c.id = m.channel_id {_READ}
        CROSS JOIN source_events e ON e.seq = m.event_seq
        WHERE m.event_seq {wanted.beyond} :start AND {"m.bot_slug = :slug" if wanted.slug else ":slug IS NULL"}
        AND {"m.channel_id = :channel" if wanted.channel_id else ":channel IS NULL"} AND {HUMANS_CHANNELS}
        AND {_SHOWN.format("mention")} ORDER BY {order} {wanted.direction} LIMIT :limit"""
    return _page(db, "mention", sql, wanted)


def other_unread(db: Reader, wanted: Wanted) -> AttentionPage:
    """A Channel sorts by when it last spoke."""
    sql = f"""
        SELECT seq, 'unread', c.id, place, c.tally - coalesce(r.tally, 0) - (SELECT count(*) FROM {_UNREAD_MENTIONS})
        FROM (
            SELECT e.seq, c.id AS listed, p.revision AS place {_OTHER_UNREAD} AND e.seq {wanted.beyond} :start
            AND c.id = coalesce(:channel, c.id) AND (
                :slug IS NULL OR EXISTS (SELECT 1 FROM channel_members WHERE channel_id = c.id AND bot_slug = :slug)
            ) ORDER BY e.seq {wanted.direction} LIMIT :limit
        ) CROSS JOIN channels c ON c.id = listed {_READ} ORDER BY seq {wanted.direction}"""
    return _page(db, "unread", sql, wanted)


def count_mentions(db: Reader) -> int:
    sql = f"""
        SELECT count(*) FROM (
            SELECT 1 FROM channels c {_READ}
            CROSS JOIN human_mentions m ON m.channel_id = c.id AND m.revision > coalesce(r.revision, 0)
            CROSS JOIN source_events e ON e.seq = m.event_seq
            WHERE {HUMANS_CHANNELS} AND {_SHOWN.format("mention")} LIMIT {_MOST_COUNTED}
        )"""
    return int(db.value(sql))


def count_channels(db: Reader) -> int:
    return int(db.value(f"SELECT count(*) {_OTHER_UNREAD}"))


def message_of(item_id: str) -> str:
    return item_id.partition(":")[2]


def is_item(db: Reader, item_id: str) -> bool:
    """Also true of one that later messages have replaced, as it may have been while the Human looked at it."""
    prefix, _, message_id = item_id.partition(":")
    table = {"mention": "human_mentions", "unread": "placements"}.get(prefix)
    sql = f"SELECT 1 FROM source_events e JOIN {table} ON event_seq = e.seq WHERE e.id = ? LIMIT 1"
    return bool(table and db.value(sql, (message_id,)))


def mark_all_read(tx: Transaction) -> None:
    sql = f"SELECT c.id, c.revision FROM channels c {_READ} WHERE {HUMANS_CHANNELS} AND c.tally > coalesce(r.tally, 0)"
    for channel_id, revision in tx.rows(sql):
        read_positions.advance(tx, channel_id, revision)


def _page(db: Reader, prefix: str, sql: str, wanted: Wanted) -> AttentionPage:
    limit = wanted.limit
    rows = db.rows(
        sql, {"start": seq_at(wanted), "slug": wanted.slug, "channel": wanted.channel_id, "limit": limit + 1}
    )
    items = [
        AttentionItem(f"{prefix}:{message.id}", kind, message.at, channel_id, message, unread=unread)
        for _, kind, channel_id, revision, unread in rows[:limit]
        if (message := timeline.preview(db, channel_id, revision))
    ]
    return AttentionPage(items, str(rows[limit - 1][0]) if len(rows) > limit else None)
