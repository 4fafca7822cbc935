"""Takes a Session's procedures to its worker, and finds one for an Assignment whose Grant names a pool."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO, TypeVar

from botharness.bots.access import grants
from botharness.chat.attachments import store as attachments
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.profile import Profile
from botharness.core.transaction import Transaction
from botharness.engine.files import uploads
from botharness.engine.files.addresses import is_pool
from botharness.engine.files.opening import open_regular
from botharness.engine.files.roots import Authority, Root
from botharness.engine.files.sites import Dispatcher, Procedure
from botharness.engine.sandbox.executor import Peek, Run, Survey
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, SessionId
from botharness.engine.sessions.turn import TurnOver
from botharness.tools.workers import store
from botharness.tools.workers.fleet import Fleet
from botharness.tools.workers.limits import DiscardTemp

T = TypeVar("T")


class TemporalDispatcher(Dispatcher):
    def __init__(self, db: Database, events: Events, profile: Profile, authority: Authority, fleet: Fleet) -> None:
        self._db = db
        self._profile = profile
        self._authority = authority
        self._fleet = fleet
        #: The worker and name of each temp folder that is to go when its Session's Turn ends.
        self._temps: dict[SessionId, tuple[str, str]] = {}
        events.subscribe(TurnOver, self._turn_over)

    async def carry(self, session: Session, site: str, folders: tuple[Root, ...], procedure: Procedure[T]) -> T:
        await self._fleet.link()  # It imports these off the event loop.
        from botharness.tools.workers import wire
        from botharness.tools.workers.link import NotTaken, Undelivered

        worker = await self._member(session, site, folders[0]) if is_pool(site) else site
        order = procedure.of if isinstance(procedure, Survey) else procedure
        if isinstance(order, Run) and session.role != ORCHESTRATOR:
            self._temps[session.id] = (worker, order.temp)
            if not isinstance(procedure, Survey):
                await self._stock(session, worker, order.temp)
        while True:
            try:
                return await self._fleet.ask(worker, procedure, folders)
            except NotTaken as refusal:
                if not (wire.takes_a_slot(procedure) or isinstance(refusal, Undelivered)):
                    raise
            # It has certainly not run, so it is offered again while its worker answers.
            await self._fleet.ask(worker, Peek("", ""))

    async def _stock(self, session: Session, worker: str, temp: str) -> None:
        """Copies the attachments that the Session was handed, unless the worker still has them."""
        home = attachments.home(self._profile)
        for folder in (root.path for root in self._authority.roots(session).others if root.path.parent == home):
            if found := await asyncio.to_thread(_open_only_file, folder):
                with found[1] as source:
                    stock = uploads.Stock(f"{folder.relative_to(self._profile.home)}/", found[0], temp=temp)
                    await uploads.send(source, stock, partial(self._fleet.ask, worker))

    async def _member(self, session: Session, pool: str, folder: Root) -> str:
        if session.role == ORCHESTRATOR:
            advice = "Give the work to an Assignment. Read its files under the worker's name that it reports."
            raise Refusal("is-a-pool", f"{pool} is several machines, each with its own files. {advice}")
        bound = self._db.read(grants.bound_to, session.root_id)
        if worker := bound and bound.worker:
            return worker
        capacities = {}
        if not self._db.read(store.placement, session.root_id):
            members = (await self._fleet.pool(pool)).items()
            capacities = {name: it.capacity for name, it in members if any(map(folder.path.is_relative_to, it.roots))}
        return await self._db.write(_place, session.root_id, capacities)

    def _turn_over(self, event: TurnOver) -> None:
        if made := self._temps.pop(event.session.id, None):
            self._fleet.in_background(self._fleet.ask(made[0], DiscardTemp("", made[1])))


def _open_only_file(folder: Path) -> tuple[str, BinaryIO] | None:
    with suppress(OSError):
        for file in folder.iterdir():
            return file.name, open_regular(file)
    return None


def _place(tx: Transaction, session_id: SessionId, capacities: Mapping[str, int]) -> str:
    """It stays for life, so the worker with the most room is a better choice than the first to poll."""
    working = store.working(tx)
    worker = store.placement(tx, session_id) or min(
        capacities, key=lambda name: (working[name] + 1) / capacities[name], default=None
    )
    if worker is None:
        raise Refusal("worker-unavailable", "No worker of the pool that serves your folder answers. Nothing was done.")
    grants.place(tx, session_id, worker)
    tx.emit(store.WorkersChanged())
    return worker
