"""What no event brought. The platform sends one again only after ever longer waits, then never, and it can lose one
on a healthy connection too.
"""

import asyncio
import logging
from collections.abc import AsyncIterator
from datetime import UTC, datetime, timedelta

from botharness.core.clock import Timestamp, timestamp
from botharness.core.errors import Refusal
from botharness.im.adapter import PlatformError, Sink
from botharness.im.events import Chat, Posted
from botharness.im.lark.reading import MOST_MESSAGES, Reader

logger = logging.getLogger(__name__)

_SECONDS_BETWEEN_READS = 300
#: For the platform's clock, and for a message that is listed late.
_OVERLAP = timedelta(minutes=2)
_EVER = timestamp(datetime.fromtimestamp(0, UTC))
_MOST_PAGES = 20
#: Each takes a call of its own.
_MOST_TOPICS = 20


async def keep_up(reader: Reader, sink: Sink, last_seen: dict[str, str]) -> None:
    """Reads each chat now and from time to time. What also arrives as an event is dropped by the Host as a repeat."""
    # By time, since an event that does arrive moves `last_seen` past one that was lost.
    read_to: dict[str, Timestamp] = {}
    while True:
        for chat_id, message_id in last_seen.items():
            if chat_id not in read_to:
                read_to[chat_id] = (await reader.time_of(message_id) if message_id else None) or _EVER
            began = timestamp(datetime.now(UTC) - _OVERLAP)
            if await _catch_up(reader, sink, chat_id, read_to[chat_id]):
                read_to[chat_id] = max(read_to[chat_id], began)
        await asyncio.sleep(_SECONDS_BETWEEN_READS)
        last_seen = sink.last_seen()


async def _catch_up(reader: Reader, sink: Sink, chat_id: str, since: Timestamp) -> bool:
    while True:
        try:
            await asyncio.gather(*map(sink.commit, await _missed(reader, chat_id, since)))
        except Refusal as error:
            if not (isinstance(error, PlatformError) and error.retry_after):
                logger.warning("Could not catch up on the chat %s: %s", chat_id, error.message)
                return False
            await asyncio.sleep(error.retry_after)
        else:
            return True


async def _missed(reader: Reader, chat_id: str, since: Timestamp) -> list[Posted]:
    chat = await reader.chat(chat_id)
    found = [message async for message in _back_to(since, reader, chat, None)]
    # A chat's list has only the first message of each topic, and an old topic may have new replies.
    for topic in list(dict.fromkeys(message.thread_id for message in found if message.thread_id))[:_MOST_TOPICS]:
        found += [message async for message in _back_to(since, reader, chat, topic)]
    missed = {message.message_id: message for message in found if message.at > since}
    return sorted(missed.values(), key=lambda message: message.at)


async def _back_to(since: Timestamp, reader: Reader, chat: Chat, topic: str | None) -> AsyncIterator[Posted]:
    """Newest first, in whole pages."""
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await reader.page(chat, topic, MOST_MESSAGES, cursor)
        for message in reversed(page.messages):
            yield message
        if not (cursor := page.next_cursor) or any(message.at <= since for message in page.messages):
            return
