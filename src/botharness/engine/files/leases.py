"""Work that is under way holds its access on a lease, and is cancelled the moment that access is taken away."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from botharness.core.errors import Refusal


class AccessTakenAway(Refusal):
    def __init__(self) -> None:
        super().__init__(
            "invalid-grant", "Ended, because the Human took back access that it ran with. It may have begun."
        )


class Leases:
    def __init__(self) -> None:
        self._held: dict[asyncio.Timeout, Callable[[], bool]] = {}

    @asynccontextmanager
    async def holding(self, is_allowed: Callable[[], bool]) -> AsyncIterator[None]:
        """Raises `AccessTakenAway` once the block has been cancelled and has cleared up."""
        lease = asyncio.timeout(None)
        try:
            async with lease:
                self._held[lease] = is_allowed
                try:
                    yield
                finally:
                    del self._held[lease]
        except TimeoutError:
            if lease.expired():
                raise AccessTakenAway from None
            raise

    def review(self) -> None:
        """For whoever gives access to call after each change of it."""
        for lease, is_allowed in self._held.items():
            if not (lease.expired() or is_allowed()):
                lease.reschedule(0)
