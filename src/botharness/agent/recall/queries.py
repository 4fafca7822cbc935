"""Searches, newest match first. A common word can take a while, so run these with `Database.read_on_thread`."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from botharness.agent.recall import index, words
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels, timeline
from botharness.chat.messaging.records import ChannelId, Message
from botharness.core.clock import Timestamp
from botharness.core.transaction import Reader

_NARROWED = """
    AND EXISTS (
        SELECT 1 FROM source_events e CROSS JOIN placements p ON p.event_seq = e.seq WHERE e.seq = i.rowid
        AND e.at BETWEEN coalesce(:since, '') AND coalesce(:until, 'z')
        AND (:slug IS NULL OR p.channel_id = :dm OR e.author ->> 'slug' = :slug)
    )"""


class MessageHit(NamedTuple):
    channel_id: ChannelId
    message: Message
    excerpt: str
    words: list[str]


class Among(NamedTuple):
    channel_id: ChannelId | None
    #: The Bot's DM, and what it wrote elsewhere.
    slug: Slug | None
    since: Timestamp | None
    until: Timestamp | None


def messages_as_typed(db: Reader, query: str, among: Among, offset: int, limit: int) -> list[MessageHit]:
    """For a person, whose last word may be unfinished. Messages that have it whole come first."""
    end = offset + limit

    def found() -> Iterator[int]:
        newest = partial(_newest, db, among)
        yield from newest(words.whole(query), end)
        if not words.begun(query):
            return
        # To look up a beginning, SQLite reads every place of every word that has it. Few messages are quicker to read.
        *before, last = words.terms(query)
        if before and len(few := newest(words.whole(" ".join(before)), words.SAMPLE)) < words.SAMPLE:
            yield from (seq for seq in few if words.begins_a_word(last, _text(db, seq)))
        else:
            yield from newest(words.begun(query), end)
            past_stem = newest(words.begun_past_stem(query), words.SAMPLE)
            yield from (seq for seq in past_stem if words.has_begun(_text(db, seq), query))

    return [_message(db, seq, query) for seq in _first(found(), end)[offset:]] if words.terms(query) else []


def _first(found: Iterator[int], limit: int) -> list[int]:
    """A later, costlier way of searching is tried only if the earlier ones leave room."""
    distinct: dict[int, None] = {}
    for seq in found:
        distinct[seq] = None
        if len(distinct) == limit:
            break
    return list(distinct)


def _newest(db: Reader, among: Among, expression: str | None, limit: int) -> list[int]:
    if expression is None:
        return []
    narrowed = _NARROWED if among.slug or among.since or among.until else ""
    sql = f"""
        SELECT rowid FROM message_index i WHERE message_index MATCH :match {narrowed}
        ORDER BY rowid DESC LIMIT :limit"""
    match = words.within(expression, [among.channel_id] if among.channel_id else None)
    dm = among.slug and channels.dm_id(among.slug)
    return db.column(sql, {**among._asdict(), "dm": dm, "match": match, "limit": limit})


def _text(db: Reader, seq: int) -> str:
    _, text = index.message_text(db, seq) or ("", "")
    return text


def _message(db: Reader, seq: int, query: str) -> MessageHit:
    channel_id, revision = db.row("SELECT channel_id, revision FROM placements WHERE event_seq = ?", (seq,))
    (message,) = timeline.between(db, channel_id, revision, revision)
    text = _text(db, seq)
    return MessageHit(channel_id, message, words.excerpt(text, query), words.as_written(text, query))
