"""Lets a model request start only while its cause is under the limit."""

from botharness.agent.runaway import cards
from botharness.agent.usage.price_list import Billable, is_free
from botharness.agent.usage.pricer import Pricer
from botharness.chat.causes import store as causes
from botharness.chat.causes.store import Spent
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.settings import Setting
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Hold, RequestGate
from botharness.engine.sessions.log import TurnEnded
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session
from botharness.models.interface import Route, Usage

LIMIT = Setting[int]("work-limit", int, 500)


class WorkLimit(RequestGate, Hold):
    """A worker waits where it is. An Orchestrator's Turn ends instead, as it must stay free to talk."""

    def __init__(self, db: Database, clock: Clock, pricer: Pricer) -> None:
        self._db = db
        self._clock = clock
        self._pricer = pricer

    def holds(self, db: Reader, session: Session) -> bool:
        cause = None if session.role == ORCHESTRATOR else causes.of(db, session.root_id)
        return cause is not None and cause.state == "asking"

    async def admit(self, session: Session, route: Route) -> bool | TurnEnded:
        cause = self._db.read(causes.of, session.root_id)
        if not cause or (cause.state == "running" and cause.requests < self._db.read(LIMIT.get)):
            return True
        if cause.state != "stopped":
            dollars = await self._dollars(self._db.read(causes.spent, cause)) if cause.state == "running" else None
            waits = await self._db.write(cards.ask, session, cause, dollars)
            if not waits or session.role != ORCHESTRATOR:
                return False
        return TurnEnded("stopped", causes.AT_LIMIT)

    async def _dollars(self, spent: list[Spent]) -> float | None:
        """A price depends on a request's size, so each model's average request is priced. None if one is unknown."""
        paid = [each for each in spent if not is_free(each.route)]
        averages = (Usage(*(tokens // each.requests for tokens in each.usage.counts)) for each in paid)
        now = self._clock.now()
        billables = [to_json(Billable(each.route, usage, now)) for each, usage in zip(paid, averages, strict=True)]
        try:
            prices = await self._pricer.dollars(billables) if paid else []
        except Refusal:
            return None
        costs = [price * each.requests for each, price in zip(paid, prices, strict=True) if price]
        return sum(costs) if len(costs) == len(paid) else None
