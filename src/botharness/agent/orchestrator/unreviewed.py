"""The Human's messages that no compaction has yet looked through for what should go into Memory."""

from collections.abc import Iterable
from typing import NamedTuple

from botharness.bots.identity.store import Slug
from botharness.chat.messaging import quotations
from botharness.chat.messaging.inbox import Item
from botharness.chat.messaging.records import HUMAN, EventId
from botharness.core.records import to_json
from botharness.core.text import shorten_middle
from botharness.core.transaction import AMONG, Reader, Transaction

#: Of a long paste only this much of each end is read, which is where the Human's own words are.
_EACH_END = 4_000


class Said(NamedTuple):
    id: EventId
    text: str


def add(tx: Transaction, slug: Slug, items: Iterable[Item]) -> None:
    for item in items:
        if item.source_class == "human-dm" or (item.source_class == "group-mention" and item.author == HUMAN):
            tx.execute("INSERT OR IGNORE INTO unreviewed_messages VALUES (?, ?)", (slug, item.id))


def oldest(db: Reader, slug: Slug, limit: int) -> list[Said]:
    """Without those that the Bot is still dealing with, and without what they forward or quote. Use a thread."""
    sql = """
        SELECT e.id, body FROM unreviewed_messages u JOIN source_events e ON e.id = u.event_id
        JOIN admissions a ON a.bot_slug = u.bot_slug AND a.event_seq = e.seq
        WHERE u.bot_slug = ? AND a.state = 'handled' ORDER BY e.seq LIMIT ?"""
    return [
        Said(event_id, shorten_middle(quotations.own_words(body), 2 * _EACH_END))
        for event_id, body in db.each(sql, (slug, limit))
    ]


def remove(tx: Transaction, slug: Slug, event_ids: list[EventId]) -> None:
    tx.execute(f"DELETE FROM unreviewed_messages WHERE event_id {AMONG} AND bot_slug = ?2", (to_json(event_ids), slug))


def erase(tx: Transaction, seqs: list[int]) -> None:
    sql = f"DELETE FROM unreviewed_messages WHERE event_id IN (SELECT id FROM source_events WHERE seq {AMONG})"
    tx.execute(sql, (to_json(seqs),))
