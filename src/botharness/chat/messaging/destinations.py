"""Where something goes when nobody has named a Channel."""

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.admissions import BY_STATE
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.transaction import Reader, Transaction


def in_hand(db: Reader, slug: Slug) -> list[ChannelId]:
    """Where what the Bot is dealing with came from: the latest first, and talk that it only overheard last."""
    sql = f"""
        SELECT channel_id FROM {BY_STATE} WHERE state = 'observed' AND bot_slug = ? AND wakes
        ORDER BY source_class = 'group-ordinary', event_seq DESC"""
    return list(dict.fromkeys(channel_id or channels.dm_id(slug) for channel_id in db.column(sql, (slug,))))


def conversations(db: Reader, slug: Slug) -> list[ChannelId]:
    """`in_hand`, without those that it only overheard."""
    sql = f"SELECT channel_id FROM {BY_STATE} WHERE state = 'observed' AND bot_slug = ? AND wakes AND source_class != ?"
    return list({channel_id or channels.dm_id(slug) for channel_id in db.column(sql, (slug, "group-ordinary"))})


def inbound(db: Reader, slug: Slug) -> ChannelId | None:
    return next(iter(in_hand(db, slug)), None)


def beyond_doubt(db: Reader, slug: Slug) -> ChannelId | None:
    """None if a guess could put words meant for one conversation before the members of another."""
    dm = channels.dm_id(slug)
    first, *others = in_hand(db, slug) or [dm]
    return None if others and first != dm else first


def of_reply(db: Reader, slug: Slug, message_id: EventId) -> ChannelId | None:
    """A quote tells which of the conversations in hand is meant."""
    sql = "SELECT channel_id FROM placements JOIN source_events ON seq = event_seq WHERE id = ?"
    quoted_in = db.column(sql, (message_id,))
    return next((channel_id for channel_id in in_hand(db, slug) if channel_id in quoted_in), None)


def for_work(tx: Transaction, slug: Slug) -> ChannelId:
    """Where the results of work that begins now belong."""
    return channels.or_dm(tx, slug, beyond_doubt(tx, slug))


def before_human(tx: Transaction, slug: Slug, channel_id: ChannelId | None) -> ChannelId:
    """For a card or a failure row, which only the Human can act on."""
    channel_id = channels.or_dm(tx, slug, channel_id)
    return channel_id if channels.head(tx, channel_id).has_human else channels.ensure_dm(tx, slug)
