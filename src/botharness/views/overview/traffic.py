"""Who said how much in each of the Human's Channels on one day."""

from bisect import bisect_left
from datetime import date, timedelta

from botharness.agent.usage.days import end_of
from botharness.chat.messaging.records import SYSTEM, Author, ChannelId
from botharness.chat.messaging.source_events import decode_author
from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader
from botharness.views.human_inbox.news import HUMANS_CHANNELS


class SenderCount(Record, frozen=True):
    author: Author
    count: int


class ChannelTraffic(Record, frozen=True):
    channel_id: ChannelId
    count: int
    #: The most talkative first.
    senders: list[SenderCount]


class DayTraffic(Record, frozen=True):
    #: On the Human's calendar.
    day: str
    #: In all Channels, whether listed or not. The Host's own rows are not counted.
    messages: int
    channel_count: int
    #: The busiest first.
    channels: list[ChannelTraffic]


def read(db: Reader, day: date, limit: int) -> DayTraffic:
    start, end = timestamp(end_of(db, day - timedelta(days=1))), timestamp(end_of(db, day))
    sql = f"""
        SELECT channel_id, author, said FROM (
            SELECT p.channel_id, e.author, count(*) AS said
            FROM placements p INDEXED BY placements_by_event CROSS JOIN source_events e ON e.seq = p.event_seq
            WHERE p.event_seq >= ? AND e.at >= ? AND e.at < ? AND e.author != ? GROUP BY p.channel_id, e.author
        ) CROSS JOIN channels c ON c.id = channel_id WHERE {HUMANS_CHANNELS} ORDER BY said DESC, author"""
    senders: dict[ChannelId, list[SenderCount]] = {}
    for channel_id, author, count in db.rows(sql, (_first_seq(db, start), start, end, to_json(SYSTEM))):
        senders.setdefault(channel_id, []).append(SenderCount(decode_author(author), count))
    channels = [ChannelTraffic(name, sum(each.count for each in said), said) for name, said in senders.items()]
    channels.sort(key=lambda channel: (-channel.count, channel.channel_id))
    return DayTraffic(day.isoformat(), sum(channel.count for channel in channels), len(channels), channels[:limit])


def _first_seq(db: Reader, start: Timestamp) -> int:
    """Events are numbered in the order of time, so a search does for an index that each send would pay for."""
    last = db.value("SELECT coalesce(max(seq), 0) FROM source_events")
    sql = "SELECT at FROM source_events WHERE seq >= ? ORDER BY seq LIMIT 1"
    return bisect_left(range(last + 1), start, key=lambda seq: db.value(sql, (seq,)) or start)
