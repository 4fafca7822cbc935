from typing import Annotated

import msgspec
from msgspec import Meta

from botharness.agent.recall import queries
from botharness.agent.recall.meaning import Meaning, MeaningStatus
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId, Message
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Record

Query = Annotated[str, Meta(max_length=500)]


class FoundMessage(Message, frozen=True, kw_only=True):
    channel_id: ChannelId
    excerpt: str


class FoundMessages(Record, frozen=True):
    messages: list[FoundMessage]


@method
async def search(
    db: Database, /, query: Query, channel_id: ChannelId | None = None, limit: Annotated[int, Meta(ge=1, le=100)] = 20
) -> FoundMessages:
    """The newest messages that hold every word of `query`, in one Channel or in all. Any text is a valid query."""
    if channel_id:
        db.read(channels.revision, channel_id)
    hits = await db.read_on_thread(queries.messages_as_typed, query, [channel_id] if channel_id else None, limit)
    return FoundMessages(
        [
            FoundMessage(**msgspec.structs.asdict(message), channel_id=found_in, excerpt=excerpt)
            for found_in, message, excerpt in hits
        ]
    )


@method
def recall_status(meaning: Meaning, /) -> MeaningStatus:
    """Where search by meaning stands. Search by words always works."""
    return meaning.status()


@method
async def recall_set(meaning: Meaning, /, by_meaning: bool) -> MeaningStatus:
    """Turns search by meaning on or off. Turning it on fetches the model now, even after a failure."""
    await meaning.switch(by_meaning)
    return meaning.status()
