"""What no event brought. The platform sends one again only after ever longer waits, then never, and it can lose one
on a healthy connection too.
"""

import asyncio
from datetime import UTC, datetime, timedelta
from functools import partial

from botharness.core.clock import Timestamp, timestamp
from botharness.im.adapter import Backlog, Sink
from botharness.im.catching_up import catch_up, unless_gone
from botharness.im.events import Chat, Posted
from botharness.im.lark.reading import MOST_MESSAGES, Reader

_SECONDS_BETWEEN_READS = 300
#: For the platform's clock, and for a message that is listed late.
_OVERLAP = timedelta(minutes=2)
_EVER = timestamp(datetime.fromtimestamp(0, UTC))
_MOST_PAGES = 20
#: Each takes a call of its own, whether or not it has new replies.
_MOST_OLDER_TOPICS = 20


async def keep_up(reader: Reader, sink: Sink, last_seen: dict[str, str]) -> None:
    """Reads each chat now and from time to time. What also arrives as an event is dropped by the Host as a repeat."""
    # By time, since an event that does arrive moves `last_seen` past one that was lost.
    read_to: dict[str, Timestamp] = {}

    async def read(chat_id: str, message_id: str) -> Backlog:
        if chat_id not in read_to:
            read_to[chat_id] = (await reader.time_of(message_id) if message_id else None) or _EVER
        began = timestamp(datetime.now(UTC) - _OVERLAP)
        backlog = await _missed(reader, chat_id, read_to[chat_id], sink.threads_in(chat_id))
        read_to[chat_id] = max(read_to[chat_id], began)
        return backlog

    while True:
        await catch_up(sink, {chat_id: partial(read, chat_id, last) for chat_id, last in last_seen.items()})
        await asyncio.sleep(_SECONDS_BETWEEN_READS)
        last_seen = sink.last_seen()


async def _missed(reader: Reader, chat_id: str, since: Timestamp, known_topics: list[str]) -> Backlog:
    chat = await reader.chat(chat_id)
    reads = [await _back_to(since, reader, chat, None)]
    # A chat's list has only the first message of each topic, and an old topic may have new replies.
    roots = [message for message in reads[0].messages if message.thread_id]
    followed = [root for root in roots if root.at <= since][-_MOST_OLDER_TOPICS:]
    followed += (root for root in roots if root.at > since)
    for topic in dict.fromkeys([*(each.thread_id for each in followed), *known_topics]):
        if read := await unless_gone(_back_to(since, reader, chat, topic)):
            reads.append(read)
    missed = {message.message_id: message for read in reads for message in read.messages if message.at > since}
    cut_off_at = max((read.cut_off_at for read in reads if read.cut_off_at), default=None)
    return Backlog(sorted(missed.values(), key=lambda message: message.at), cut_off_at)


async def _back_to(since: Timestamp, reader: Reader, chat: Chat, topic: str | None) -> Backlog:
    """In whole pages, so with some older messages too."""
    found: list[Posted] = []
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await reader.page(chat, topic, MOST_MESSAGES, cursor)
        found = page.messages + found
        if not (cursor := page.next_cursor) or any(message.at <= since for message in page.messages):
            return Backlog(found)
    return Backlog(found, found[0].at if found else None)
