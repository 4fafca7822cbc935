"""Going in and out of a Channel, and what that means for a Bot's Inbox."""

from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.messaging import channels, inbox, receipts
from botharness.chat.messaging.inbox import BY_STATE
from botharness.chat.messaging.records import ChannelId
from botharness.core.transaction import Transaction


def add(tx: Transaction, channel_id: ChannelId, slug: Slug) -> bool:
    """False if it was in already."""
    if added := tx.execute("INSERT OR IGNORE INTO channel_members VALUES (?, ?)", (channel_id, slug)):
        tx.emit(RosterChanged())
    return bool(added)


def remove(tx: Transaction, channel_id: ChannelId, slug: Slug) -> bool:
    """False if it was not in. What was said there is no longer owed to the Bot or by it; its own work goes on."""
    if not tx.execute("DELETE FROM channel_members WHERE channel_id = ? AND bot_slug = ?", (channel_id, slug)):
        return False
    said_there = f"channel_id = ? AND source_class IN {(*inbox.SPOKEN, 'group-join-request')}"
    receipts.move(tx, slug, "revoked", BY_STATE, f"state IN ('deferred', 'pending') AND {said_there}", (channel_id,))
    receipts.move(tx, slug, "handled", BY_STATE, f"state = 'observed' AND {said_there}", (channel_id,))
    tx.execute(
        f"""UPDATE {BY_STATE} SET channel_id = ?
            WHERE state IN ('deferred', 'pending', 'observed') AND bot_slug = ? AND channel_id = ?""",
        (channels.ensure_dm(tx, slug), slug, channel_id),
    )
    tx.emit(RosterChanged())
    return True
