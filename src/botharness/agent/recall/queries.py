"""Searches, newest match first. A common word can take a while, so run these with `Database.read_on_thread`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from botharness.agent.recall import words
from botharness.chat.messaging import timeline
from botharness.chat.messaging.records import ChannelId, Message
from botharness.core.transaction import Reader


class MessageHit(NamedTuple):
    channel_id: ChannelId
    message: Message
    excerpt: str


def messages_as_typed(db: Reader, query: str, channel_ids: list[str] | None, limit: int) -> list[MessageHit]:
    """For a person, whose last word may be unfinished. `channel_ids` of None is every Channel."""

    def body(seq: int) -> str:
        return str(db.value("SELECT body FROM source_events WHERE seq = ?", (seq,)))

    def found() -> Iterator[int]:
        newest = partial(_newest, db, channel_ids)
        yield from newest(words.whole(query), limit)
        if not words.begun(query):
            return
        # To look up a beginning, SQLite reads every place of every word that has it. Few messages are quicker to read.
        *before, last = words.terms(query)
        if before and len(few := newest(words.whole(" ".join(before)), words.SAMPLE)) < words.SAMPLE:
            yield from (seq for seq in few if words.begins_a_word(last, body(seq)))
        else:
            yield from newest(words.begun(query), limit)
            past_stem = newest(words.begun_past_stem(query), words.SAMPLE)
            yield from (seq for seq in past_stem if words.has_begun(body(seq), query))

    return [_message(db, seq, query) for seq in _first(found(), limit)] if words.terms(query) else []


def _first(found: Iterator[int], limit: int) -> list[int]:
    """A later, costlier way of searching is tried only if the earlier ones leave room."""
    distinct: dict[int, None] = {}
    for seq in found:
        distinct[seq] = None
        if len(distinct) == limit:
            break
    return list(distinct)


def _newest(db: Reader, scopes: list[str] | None, expression: str | None, limit: int) -> list[int]:
    if expression is None or scopes == []:
        return []
    sql = "SELECT rowid FROM message_index WHERE message_index MATCH ? ORDER BY rowid DESC LIMIT ?"
    return db.column(sql, (words.within(expression, scopes), limit))


def _message(db: Reader, seq: int, query: str) -> MessageHit:
    channel_id, revision = db.row("SELECT channel_id, revision FROM placements WHERE event_seq = ?", (seq,))
    (message,) = timeline.between(db, channel_id, revision, revision)
    return MessageHit(channel_id, message, words.excerpt(message.body, query))
