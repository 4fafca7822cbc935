"""Starts the listeners, if any plugin has one."""

from contextlib import AsyncExitStack

from botharness.core import plugins
from botharness.core.services import Lifecycle, Services


class PluginEvents(Lifecycle):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._running = AsyncExitStack()

    async def start(self) -> None:
        if listening := [each for each in plugins.installed() if {"output_committed", "activity"} & set(each.hooks)]:
            from botharness.plugins.audience import Audience

            self._running.push_async_callback(Audience(self._services, listening).close)

    async def close(self) -> None:
        await self._running.aclose()
