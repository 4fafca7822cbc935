"""The Host's access to the Marketplace."""

import asyncio
from contextlib import AsyncExitStack
from importlib import import_module
from typing import TYPE_CHECKING

from botharness.core.clock import Clock
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.secrets import Secrets
from botharness.core.services import Environment, Lifecycle

if TYPE_CHECKING:
    from botharness.data.marketplace.shop import Shop


class Marketplace(Lifecycle):
    """Opens the `Shop` on first use. Until then nothing of it is imported, and no file is made."""

    def __init__(
        self, profile: Profile, environment: Environment, clock: Clock, events: Events, secrets: Secrets
    ) -> None:
        self._cache = profile.home / "marketplace.db"
        self._environment = environment
        self._clock = clock
        self._events = events
        self._opening = asyncio.Lock()
        self._stack = AsyncExitStack()
        self._shop: Shop | None = None
        secrets.guard(environment.get("GITHUB_TOKEN", "").strip())

    async def shop(self) -> "Shop":
        async with self._opening:
            if self._shop is None:
                module = await asyncio.to_thread(import_module, "botharness.data.marketplace.shop")
                opening = module.open_shop(self._cache, self._environment, self._clock, self._events)
                self._shop = await self._stack.enter_async_context(opening)
            return self._shop

    async def close(self) -> None:
        await self._stack.aclose()
