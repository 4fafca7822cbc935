"""Going in and out of a Channel, and what that means for a Bot's Inbox."""

from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.messaging import admissions
from botharness.chat.messaging.records import ChannelId
from botharness.core.transaction import Transaction


def add(tx: Transaction, channel_id: ChannelId, slug: Slug) -> bool:
    """False if it was in already."""
    if added := tx.execute("INSERT OR IGNORE INTO channel_members VALUES (?, ?)", (channel_id, slug)):
        tx.emit(RosterChanged())
    return bool(added)


def remove(tx: Transaction, channel_id: ChannelId, slug: Slug) -> bool:
    """False if it was not in."""
    if not tx.execute("DELETE FROM channel_members WHERE channel_id = ? AND bot_slug = ?", (channel_id, slug)):
        return False
    admissions.leave_channel(tx, slug, channel_id)
    tx.emit(RosterChanged())
    return True
