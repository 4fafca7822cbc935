"""Stopping between two steps, from where the next Host carries on as if nothing had happened."""

import asyncio
import logging
import time

from botharness.core.services import Services
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import Session

logger = logging.getLogger(__name__)

GRACE_SECONDS = 10
_QUIET_SECONDS = 0.5
_LOOK_SECONDS = 0.02


class Shutdown(Hold):
    def __init__(self, services: Services) -> None:
        self._services = services
        self._begun = False

    def holds(self, db: Reader, session: Session) -> bool:
        return self._begun

    async def wind_down(self, hurry: asyncio.Event) -> None:
        """Returns once no Session is in the middle of a step. Messages are still accepted meanwhile, and kept."""
        self._begun = True
        runner = self._services[Runner]
        began, is_told = time.monotonic(), False
        # Asked again and again, because a commit in flight may yet start a request.
        while runner.abandon_requests():
            waited = time.monotonic() - began
            if hurry.is_set() or waited > GRACE_SECONDS:
                logger.warning("Tools were still running at the stop, so their outcome is unknown")
                return
            if waited > _QUIET_SECONDS and not is_told:
                logger.warning("Waiting up to %d s for running tools. A second signal stops them", GRACE_SECONDS)
                is_told = True
            await asyncio.sleep(_LOOK_SECONDS)
