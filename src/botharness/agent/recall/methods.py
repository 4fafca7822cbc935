from datetime import time
from typing import Annotated

import msgspec
from msgspec import Meta

from botharness.agent.recall.filters import moment
from botharness.agent.recall.meaning import Meaning, MeaningStatus
from botharness.agent.recall.queries import Among, messages_as_typed
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId, Message
from botharness.core import time_zone
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Record

Query = Annotated[str, Meta(max_length=500)]


class FoundMessage(Message, frozen=True, kw_only=True):
    channel_id: ChannelId
    excerpt: str
    #: Those that matched, as the message or a file's name writes them.
    words: list[str]


class FoundMessages(Record, frozen=True):
    messages: list[FoundMessage]
    next_offset: int | None = None


@method
async def search(
    db: Database,
    /,
    query: Query,
    channel_id: ChannelId | None = None,
    slug: Slug | None = None,
    since: str = "",
    until: str = "",
    offset: Annotated[int, Meta(ge=0, le=100_000)] = 0,
    limit: Annotated[int, Meta(ge=1, le=100)] = 20,
) -> FoundMessages:
    """The newest messages that hold every word of `query`, in their text or their files' names. Any text is valid.

    `slug` keeps to that Bot's DM and what it wrote elsewhere. `since` and `until` are days in the Human's zone, or
    times, and are included. Pass `nextOffset` as `offset` for more.
    """
    if channel_id:
        db.read(channels.revision, channel_id)
    zone = db.read(time_zone.of_human)
    among = Among(channel_id, slug, moment(since, time.min, zone), moment(until, time.max, zone))
    hits = await db.read_on_thread(messages_as_typed, query, among, offset, limit + 1)
    messages = [
        FoundMessage(**msgspec.structs.asdict(message), channel_id=found_in, excerpt=excerpt, words=words)
        for found_in, message, excerpt, words in hits[:limit]
    ]
    return FoundMessages(messages, offset + limit if len(hits) > limit else None)


@method
def recall_status(meaning: Meaning, /) -> MeaningStatus:
    """Where search by meaning stands. Search by words always works."""
    return meaning.status()


@method
async def recall_set(meaning: Meaning, /, by_meaning: bool) -> MeaningStatus:
    """Turns search by meaning on or off. Turning it on fetches the model now, even after a failure."""
    await meaning.switch(by_meaning)
    return meaning.status()
