"""Turns a burst of changes into one piece of work."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from botharness.core.errors import StorageUnavailable

_SHORTEST_SECONDS = 0.02
#: A longer list costs more to make, send and read, so it is made less often: one of 1,000 twice a second.
_SECONDS_PER_ENTRY = 0.0005


class Settling:
    def __init__(self, work: Callable[[], object]) -> None:
        self._work = work
        self._timer: asyncio.TimerHandle | None = None
        self._closed = False

    def soon(self, entries: int) -> None:
        if not (self._timer or self._closed):
            delay = max(_SHORTEST_SECONDS, entries * _SECONDS_PER_ENTRY)
            self._timer = asyncio.get_running_loop().call_later(delay, self._run)

    def close(self) -> None:
        """For good: Sessions that end later still report changes, and the database closes next."""
        self._closed = True
        if self._timer:
            self._timer.cancel()

    def _run(self) -> None:
        self._timer = None
        with suppress(StorageUnavailable):  # In recovery mode there is nobody to tell.
            self._work()
