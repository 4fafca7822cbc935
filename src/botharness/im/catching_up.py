"""For an adapter whose platform does not keep events for a bot that is away: reading what was said meanwhile."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from typing import TypeVar

from botharness.im.adapter import Backlog, Failed, PlatformError, Sink
from botharness.im.network import CallFailed

T = TypeVar("T")

_LONGEST_BACKOFF = 60


async def unless_gone(read: Awaitable[T]) -> T | None:
    """For a thread from `Sink.threads_in`, which may have been deleted since."""
    try:
        return await read
    except CallFailed as failure:
        if isinstance(failure.outcome, Failed):
            return None
        raise


async def catch_up(sink: Sink, reads: Mapping[str, Callable[[], Awaitable[Backlog]]]) -> None:
    """Takes a read for each chat. One that fails for a passing reason is tried again after the others."""
    waiting, backoff = dict(reads), 1
    while True:
        for chat_id, read in list(waiting.items()):
            try:
                backlog = await read()
            except PlatformError as error:
                if not (isinstance(error, CallFailed) and isinstance(error.outcome, Failed)):
                    await asyncio.sleep(error.retry_after or 0)
                    continue
                backlog = Backlog([], refusal=error.sentence)
            await sink.commit_backlog(chat_id, backlog)
            del waiting[chat_id]
        if not waiting:
            return
        await asyncio.sleep(backoff)
        backoff = min(2 * backoff, _LONGEST_BACKOFF)
