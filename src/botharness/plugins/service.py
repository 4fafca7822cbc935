"""Starts the listeners, if any plugin has one."""

from contextlib import AsyncExitStack

from botharness.bots.identity.lifecycle import ProfileRestored
from botharness.core import plugins
from botharness.core.services import Lifecycle, Services
from botharness.core.transaction import Transaction
from botharness.plugins.store import ALLOWED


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


def forget_permissions(tx: Transaction, _: ProfileRestored) -> None:
    ALLOWED.set(tx, [])
