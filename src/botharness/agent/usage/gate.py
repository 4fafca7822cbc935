"""Keeps a Bot within one request of its cap, although prices come late and several Sessions may ask at once."""

import asyncio

from botharness.agent.usage import caps, ledger
from botharness.agent.usage.days import day_of
from botharness.agent.usage.meter import Meter
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.engine.sessions.hooks import Attempted, RequestGate
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.store import Session


class CapGate(RequestGate):
    def __init__(self, db: Database, events: Events, clock: Clock, meter: Meter) -> None:
        self._db = db
        self._clock = clock
        self._meter = meter
        #: The Sessions whose request is under way, each with a signal for its end.
        self._asking: dict[Session, asyncio.Event] = {}
        events.subscribe(Attempted, lambda event: self._release(event.session))
        events.subscribe(StatusSet, self._status_set)

    async def admit(self, session: Session) -> bool:
        self._release(session)
        slug, today = Slug(session.owner), day_of(self._clock.now())
        if not (cap := self._db.read(caps.get, slug)):
            return True
        if cap.is_reached(today):
            return False
        if self._meter.may_have_reached(slug, cap) and await self._meter.price() != "degraded":
            return False
        left = cap.dollars - self._db.read(ledger.spent, slug, today)
        if left <= 0:  # A price has only just come in, or the cap is newer than what was spent.
            await self._db.write(caps.enforce)
            return False
        others = [ended for other, ended in self._asking.items() if other.owner == slug]
        if others and len(others) * self._db.read(ledger.average_cost, slug, today) >= left:
            await others[0].wait()
            return False
        self._asking[session] = asyncio.Event()
        return True

    def _status_set(self, event: StatusSet) -> None:
        if event.status.state != "thinking":
            self._release(event.session)

    def _release(self, session: Session) -> None:
        if ended := self._asking.pop(session, None):
            ended.set()
