"""The hop guard: Bots may wake each other only so many times in a row with no person in between.

The depth stays with the Bot from Turn to Turn, so a chain cannot start afresh by way of an Assignment or a job.
A reminder or a goal that a Bot set comes back with the depth at which it was set.
"""

from collections.abc import Sequence

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import ChannelId
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction

LIMIT = Setting[int]("hop-limit", int, 32)

_FRESH_STARTS = ("schedule", "webhook", "email", "goal", "decision", "group-invite", "group-join-decision")


def follow(tx: Transaction, slug: Slug, items: Sequence[Item]) -> None:
    """Notes how deep in a chain the messages that a Bot is about to act on lie."""
    deepest, is_fresh = 0, False
    for item in (item for item in items if item.wakes):
        if item.hops:
            deepest = max(deepest, item.hops)
        elif item.source_class in admissions.ADDRESSED:
            deepest, is_fresh = 0, True
            break
        elif item.source_class == "group-ordinary":
            deepest, is_fresh = 0, True  # A person has spoken since those before it.
        else:
            is_fresh |= item.source_class in _FRESH_STARTS
    if deepest:
        tx.execute("INSERT OR REPLACE INTO chain_depths VALUES (?, ?)", (slug, deepest))
    elif is_fresh:
        tx.execute("DELETE FROM chain_depths WHERE bot_slug = ?", (slug,))


def of_next_message(db: Reader, slug: Slug) -> int:
    return int(db.value("SELECT hops FROM chain_depths WHERE bot_slug = ?", (slug,)) or 0) + 1


def is_over(db: Reader, hops: int) -> bool:
    return hops > 0 and hops > LIMIT.get(db)


def note_stopped(tx: Transaction, channel_id: ChannelId) -> bool:
    """False if it was stopped already."""
    return bool(tx.execute("INSERT OR IGNORE INTO stopped_chains VALUES (?)", (channel_id,)))


def start_afresh(tx: Transaction, channel_id: ChannelId) -> None:
    tx.execute("DELETE FROM stopped_chains WHERE channel_id = ?", (channel_id,))
