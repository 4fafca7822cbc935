"""Prices model requests when a cap or a person needs it."""

import asyncio
import logging
from typing import Literal

from botharness.agent.usage import caps, ledger
from botharness.agent.usage.pricer import BATCH_SIZE, Pricer
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction

logger = logging.getLogger(__name__)

#: `reconciling`: some requests are not priced yet. `degraded`: pricing has failed.
Pricing = Literal["ready", "reconciling", "degraded"]

_BATCHES_A_ROUND = 10


class Meter(Lifecycle):
    def __init__(self, db: Database, pricer: Pricer) -> None:
        self._db = db
        self._pricer = pricer
        self._pricing: asyncio.Task[Pricing] | None = None
        self._tasks = Tasks()

    async def start(self) -> None:
        if self._db.read(caps.any_own):
            self.price_soon()

    async def close(self) -> None:
        await self._tasks.close()

    async def price(self) -> Pricing:
        """Prices the requests so far. Of a long backlog, it waits only for the newest."""
        return await asyncio.shield(self._start_pricing())

    def price_soon(self) -> None:
        if not self._tasks.closed:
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
