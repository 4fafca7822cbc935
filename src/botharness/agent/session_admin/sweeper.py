"""Removes a deleted Session's spilled results from the disk."""

import asyncio
import shutil

from botharness.agent.session_admin.commands import SessionDeleted
from botharness.core.events import Events
from botharness.core.profile import Profile


class Sweeper:
    def __init__(self, events: Events, profile: Profile) -> None:
        self._profile = profile
        events.subscribe(SessionDeleted, self._sweep)

    def _sweep(self, event: SessionDeleted) -> None:
        folder = self._profile.spill(event.slug, event.session_id)
        asyncio.get_running_loop().run_in_executor(None, lambda: shutil.rmtree(folder, ignore_errors=True))
