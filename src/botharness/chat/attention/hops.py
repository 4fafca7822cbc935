"""The hop guard: Bots may wake each other only so many times in a row with no person in between.

The depth stays with the Bot from Turn to Turn, so a chain cannot start afresh by way of an Assignment or a job.
"""

from collections.abc import Sequence

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import destinations, inbox, names, sending
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import SYSTEM, ChannelId, HopLimitNotice
from botharness.core.settings import Setting
from botharness.core.transaction import Reader, Transaction

LIMIT = Setting[int]("hop-limit", int, 32)

_FRESH_STARTS = ("schedule", "webhook", "goal", "decision", "group-invite", "group-join-decision")


def follow(tx: Transaction, slug: Slug, items: Sequence[Item]) -> None:
    """Notes how deep in a chain the messages that a Bot is about to act on lie."""
    deepest, is_fresh = 0, False
    for item in (item for item in items if item.wakes):
        if item.hops:
            deepest = max(deepest, item.hops)
        elif item.source_class in inbox.ADDRESSED:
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


def tell_stopped(tx: Transaction, channel_id: ChannelId, slug: Slug) -> None:
    """Nobody watches a Bot DM, so work that stops there is also told in the Human's DM with the sender."""
    if tx.execute("INSERT OR IGNORE INTO stopped_chains VALUES (?)", (channel_id,)):
        limit = LIMIT.get(tx)
        body = (
            f"Bots have written to each other {limit} times in a row, so the last message from "
            f"{names.of_bot(tx, slug)} woke nobody. Write to one of them to carry on."
        )
        for told in dict.fromkeys((channel_id, destinations.before_human(tx, slug, channel_id))):
            sending.send(tx, SYSTEM, told, body, notice=HopLimitNotice(slug, limit))


def start_afresh(tx: Transaction, channel_id: ChannelId) -> None:
    tx.execute("DELETE FROM stopped_chains WHERE channel_id = ?", (channel_id,))
