"""What an operator wants to know of a running Host: counts for `status`, and failures for the log."""

import logging
import os
from collections import Counter

from botharness import __version__
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.database import Database, Recovery
from botharness.core.endpoints import OwnAddress
from botharness.core.events import Events
from botharness.core.records import Record
from botharness.engine.sessions.hooks import Attempted
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import ActivityState
from botharness.engine.sessions.turn import TurnOver
from botharness.views.activity.tracker import Tracker

logger = logging.getLogger(__name__)


class HostReport(Record, frozen=True):
    version: str
    pid: int
    started_at: Timestamp
    public_url: str | None
    #: How many Sessions are in each state but `idle`.
    sessions: dict[ActivityState, int]
    #: The codes of what blocked Sessions lack.
    blocked_by: list[str]
    #: Approvals, questions and the like.
    waiting_for_human: int
    recovery: Recovery | None


class Reporter:
    def __init__(
        self, db: Database, events: Events, clock: Clock, own: OwnAddress, runner: Runner, tracker: Tracker
    ) -> None:
        self._db = db
        self._own = own
        self._runner = runner
        self._tracker = tracker
        self._started_at = timestamp(clock.now())
        events.subscribe(Attempted, _log_attempt)
        events.subscribe(TurnOver, _log_ending)

    def report(self) -> HostReport:
        statuses = [status for owned in self._runner.statuses().values() for status in owned.values()]
        attention = {} if self._db.recovery else self._tracker.snapshot().attention
        return HostReport(
            version=__version__,
            pid=os.getpid(),
            started_at=self._started_at,
            public_url=self._own.public_url,
            sessions=dict(Counter(status.state for status in statuses)),
            blocked_by=sorted({status.code for status in statuses if status.code and status.state == "blocked"}),
            waiting_for_human=sum(count for kinds in attention.values() for count in kinds.values()),
            recovery=self._db.recovery,
        )


def _log_attempt(event: Attempted) -> None:
    if event.failed:
        logger.info("A request of Session %s to %s failed or was given up", event.session.id, event.route.author)


def _log_ending(event: TurnOver) -> None:
    # The code alone, because a provider's message may quote the prompt.
    if event.ending.outcome in ("failed", "interrupted"):
        logger.info("A Turn of Session %s (%s) ended: %s", event.session.id, event.session.role, event.ending.code)
