"""Counts every model request, and prices them when a cap or a person needs it."""

import asyncio
import logging
from typing import Literal

from botharness.agent.usage import caps, ledger
from botharness.agent.usage.days import day_of
from botharness.agent.usage.pricer import BATCH_SIZE, Pricer
from botharness.bots.identity.store import Slug
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.engine.sessions.hooks import Attempted

logger = logging.getLogger(__name__)

#: `reconciling`: some requests are not priced yet. `degraded`: pricing has failed.
Pricing = Literal["ready", "reconciling", "degraded"]

_BATCHES_A_ROUND = 10
#: The dollars that a token of input, and one of output, cost on the dearest models.
_DEAREST_INPUT, _DEAREST_OUTPUT = 150e-6, 600e-6


class Meter(Lifecycle):
    def __init__(self, db: Database, events: Events, clock: Clock, pricer: Pricer) -> None:
        self._db = db
        self._clock = clock
        self._pricer = pricer
        self._pricing: asyncio.Task[Pricing] | None = None
        self._tasks = Tasks()
        events.subscribe(Attempted, self._attempted)

    async def start(self) -> None:
        if self._db.read(caps.any_own):
            self._start_pricing()

    async def close(self) -> None:
        await self._tasks.close()

    async def price(self) -> Pricing:
        """Prices the requests so far. Of a long backlog, it waits only for the newest."""
        return await asyncio.shield(self._start_pricing())

    def may_have_reached(self, slug: Slug, cap: caps.Cap) -> bool:
        """Whether the requests that wait for a price could, at any price, bring the Bot to its cap."""
        today = day_of(self._clock.now())
        prompt, output = self._db.read(ledger.waiting_tokens, slug, today)
        at_most = prompt * _DEAREST_INPUT + output * _DEAREST_OUTPUT
        return at_most > 0 and at_most + self._db.read(ledger.spent, slug, today) >= cap.dollars

    def _attempted(self, attempt: Attempted) -> None:
        """Under the default cap, pricing waits until it could matter, which on a quiet day is never."""
        slug = Slug(attempt.session.owner)
        cap = None if self._tasks.closed else self._db.read(caps.get, slug)
        if cap and (cap.is_own or self.may_have_reached(slug, cap)):
            self._start_pricing()

    def _start_pricing(self) -> asyncio.Task[Pricing]:
        if self._pricing is None or self._pricing.done():
            self._pricing = self._tasks.spawn(self._price_a_round())
        return self._pricing

    async def _price_a_round(self) -> Pricing:
        try:
            for _ in range(_BATCHES_A_ROUND):
                if not (waiting := self._db.read(ledger.to_price, BATCH_SIZE)):
                    return "ready"
                costs = await self._pricer.dollars(waiting.values())
                await self._db.write(_settle, list(zip(waiting, costs, strict=True)))
        except Refusal:
            logger.exception("Model requests could not be priced, so no spend cap can count them yet")
            return "degraded"
        self._pricing = self._tasks.spawn(self._price_a_round())
        return "reconciling"


def _settle(tx: Transaction, costs: list[tuple[int, float | None]]) -> None:
    ledger.add_costs(tx, costs)
    caps.enforce(tx)
