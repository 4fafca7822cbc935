"""Tells an Orchestrator what "at nine" means."""

from botharness.core import time_zone
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Briefer
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session


class TimeZoneBriefer(Briefer):
    is_public = True

    def briefing(self, db: Reader, session: Session) -> str | None:
        return f"Time zone: {time_zone.of_human(db).key}" if session.role == ORCHESTRATOR else None
