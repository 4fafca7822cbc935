"""Lets work on one folder wait only for other work on that folder."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager

from botharness.engine.files.scanning import is_within

EVERYTHING = [""]


class PathLocks:
    def __init__(self) -> None:
        self._held: dict[asyncio.Event, Sequence[str]] = {}

    @asynccontextmanager
    async def hold(self, paths: Sequence[str]) -> AsyncIterator[None]:
        """Holders of overlapping paths go in the order in which they came."""
        earlier = [done for done, others in self._held.items() if _overlap(paths, others)]
        self._held[released := asyncio.Event()] = paths
        try:
            for done in earlier:
                await done.wait()
            yield
        finally:
            del self._held[released]
            released.set()


def _overlap(some: Sequence[str], others: Sequence[str]) -> bool:
    return any(is_within(one, other) or is_within(other, one) for one in some for other in others)
