"""Keeps spending within one request of a cap, although prices come late and several Sessions may ask at once.

Under the Profile's cap, pricing waits until it could matter, which on a quiet day is never.
"""

import asyncio
from typing import NamedTuple

from botharness.agent.usage import caps, ledger
from botharness.agent.usage.days import day_of
from botharness.agent.usage.meter import Meter
from botharness.agent.usage.price_list import is_free
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Attempted, RequestGate
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.store import Session
from botharness.models.interface import Route


class _Request(NamedTuple):
    payer: ledger.Payer
    ended: asyncio.Event


class CapGate(RequestGate):
    def __init__(self, db: Database, events: Events, clock: Clock, meter: Meter) -> None:
        self._db = db
        self._clock = clock
        self._meter = meter
        self._under_way: dict[Session, _Request] = {}
        events.subscribe(Attempted, self._attempted)
        events.subscribe(StatusSet, self._status_set)

    async def admit(self, session: Session, route: Route) -> bool:
        self._release(session)
        slug, today = Slug(session.owner), self._db.read(day_of, self._clock.now())
        if not (cap := self._db.read(caps.get, slug)):
            return True
        if cap.is_reached(today):
            return False
        if not cap.payer and is_free(route):  # What other Bots have spent is no reason to stop it.
            return True
        spent = self._db.read(ledger.spending, cap.payer, today)
        left = cap.dollars - spent.known
        if spent.at_most_more and spent.at_most_more >= left and await self._meter.price() != "degraded":
            return False
        if left <= 0:
            await self._db.write(caps.enforce, slug)
            return False
        others = [each.ended for each in self._under_way.values() if each.payer == cap.payer]
        if others and len(others) * self._db.read(ledger.average_cost, cap.payer, today) >= left:
            await others[0].wait()
            return False
        self._under_way[session] = _Request(cap.payer, asyncio.Event())
        return True

    def _attempted(self, attempt: Attempted) -> None:
        self._release(attempt.session)
        if self._db.read(self._is_pricing_due, Slug(attempt.session.owner)):
            self._meter.price_soon()

    def _is_pricing_due(self, db: Reader, slug: Slug) -> bool:
        """Well before a request would have to wait for it."""
        if not (cap := caps.get(db, slug)):
            return False
        spent = ledger.spending(db, cap.payer, day_of(db, self._clock.now()))
        return bool(cap.payer) or spent.at_most_more > max(0, cap.dollars - spent.known) / 2

    def _status_set(self, event: StatusSet) -> None:
        if event.status.state != "thinking":
            self._release(event.session)

    def _release(self, session: Session) -> None:
        if request := self._under_way.pop(session, None):
            request.ended.set()
