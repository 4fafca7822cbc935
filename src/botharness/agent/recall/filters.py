"""Picks messages by text, author and date. That can mean a long walk, so run it with `Database.read_on_thread`."""

from datetime import date, datetime, time, tzinfo
from typing import Literal, NamedTuple

from botharness.agent.recall import words
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId
from botharness.core.clock import Timestamp, timestamp
from botharness.core.errors import InvalidInput
from botharness.core.transaction import Reader, Value

AuthorKind = Literal["human", "bot", "bridged", "system"]

_END = 2**62
_WANTED = """
    (:kind IS NULL OR e.author ->> 'kind' = :kind) AND (:slug IS NULL OR e.author ->> 'slug' = :slug)
    AND e.at BETWEEN coalesce(:since, '') AND coalesce(:until, 'z')"""
_IN_ONE_CHANNEL = f"""
    SELECT e.seq, p.channel_id, p.revision FROM placements p CROSS JOIN source_events e ON e.seq = p.event_seq
    WHERE p.channel_id = :among AND {_WANTED}
    AND p.revision < coalesce((SELECT revision FROM placements WHERE event_seq = :before), {_END})
    ORDER BY p.revision DESC LIMIT :limit"""
_WITH_WORDS = f"""
    SELECT e.seq, p.channel_id, p.revision FROM message_index i
    CROSS JOIN source_events e ON e.seq = i.rowid CROSS JOIN placements p ON p.event_seq = e.seq
    WHERE message_index MATCH :among AND i.rowid < :before AND {_WANTED}
    AND (:spelt IS NULL OR instr(lower(e.body), lower(:spelt))) ORDER BY i.rowid DESC LIMIT :limit"""


class Filter(NamedTuple):
    text: str
    kind: AuthorKind | None
    slug: Slug | None
    since: Timestamp | None
    until: Timestamp | None

    @classmethod
    def typed(
        cls, text: str, kind: AuthorKind | None, slug: Slug | None, since: str, until: str, zone: tzinfo
    ) -> "Filter":
        if text.strip() and not words.terms(text):
            raise InvalidInput("`text` needs at least one word.")
        if slug and kind not in (None, "bot"):
            raise InvalidInput("author_bot_id goes with the author_kind bot, or with none.")
        first, last = moment(since, time.min, zone), moment(until, time.max, zone)
        if first and last and first > last:
            raise InvalidInput("`since` is after `until`.")
        return cls(text.strip(), kind, slug or None, first, last)


class Place(NamedTuple):
    seq: int
    channel_id: ChannelId
    revision: int


def newest(db: Reader, channel_ids: list[ChannelId], wanted: Filter, before: int | None, limit: int) -> list[Place]:
    """Newest first. More than one Channel needs a text."""
    if not channel_ids:
        return []
    values: dict[str, Value] = {**wanted._asdict(), "before": before or _END, "limit": limit}
    if not wanted.text:
        return [Place(*row) for row in db.rows(_IN_ONE_CHANNEL, values | {"among": channel_ids[0]})]
    text, found = wanted.text, set[Place]()
    ways = ((words.whole(text), None), (words.begun(text), None), (words.begun_past_stem(text), words.terms(text)[-1]))
    for expression, spelt in ways:
        if expression:
            among = words.within(expression, list[str](channel_ids))
            found.update(Place(*row) for row in db.rows(_WITH_WORDS, values | {"among": among, "spelt": spelt}))
    return sorted(found, reverse=True)[:limit]


def moment(typed: str, of_day: time, zone: tzinfo) -> Timestamp | None:
    if not (typed := typed.strip()):
        return None
    try:
        is_day = len(typed) <= len("YYYY-MM-DD")
        at = datetime.combine(date.fromisoformat(typed), of_day) if is_day else datetime.fromisoformat(typed)
        return timestamp(at if at.tzinfo else at.replace(tzinfo=zone))
    except (ValueError, OverflowError) as error:
        raise InvalidInput(f"{typed!r} is not a date. Write YYYY-MM-DD, or an ISO 8601 time.") from error
