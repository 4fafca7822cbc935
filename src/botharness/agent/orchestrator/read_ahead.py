"""Gets the built-in model ready for the Bot that is likeliest to be written to next."""

import logging

from botharness.agent.orchestrator.role import Orchestrator
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import RosterChanged
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.services import Lifecycle, Services
from botharness.core.tasks import Tasks
from botharness.core.transaction import Reader
from botharness.engine.sessions import log
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.history import History
from botharness.engine.sessions.hooks import Router
from botharness.engine.sessions.store import MAIN_ROOM, Session
from botharness.engine.sessions.turn import Turn
from botharness.models.interface import Request
from botharness.models.service import Models, RouteChosen

logger = logging.getLogger(__name__)


class ReadAhead(Lifecycle):
    """Only where the built-in model is the default. No answer is made, so nothing is counted or stored."""

    def __init__(self, events: Events, router: Router, role: Orchestrator, services: Services) -> None:
        self._db = services[Database]
        self._models = services[Models]
        self._router = router
        self._role = role
        self._services = services
        self._tasks = Tasks()
        self._read_for: Session | None = None
        events.subscribe(RouteChosen, lambda _: self._consider(again=True))
        events.subscribe(RosterChanged, lambda _: self._consider())

    async def start(self) -> None:
        self._consider()

    async def close(self) -> None:
        await self._tasks.close()

    def _consider(self, *, again: bool = False) -> None:
        if self._tasks.closed or not self._models.is_built_in(self._models.route):
            return
        if (session := self._db.read(_likeliest)) and (again or session != self._read_for):
            self._read_for = session
            self._tasks.spawn(self._read(session))

    async def _read(self, session: Session) -> None:
        try:
            route = next(iter(self._db.read(self._router.routes, session)), None)
            if route != self._models.route or not route or self._db.read(sessions.unfinished):
                return  # It would push out another model, or make a running Turn wait.
            history = self._db.read(History.load, session, MAIN_ROOM)
            fresh = await Turn(session, self._role, history, self._services).opening_prompt()
            if fresh:
                request = Request(system=fresh.system, messages=fresh.opening(), tools=fresh.tools)
            else:
                assert history.prompt, "Without one, it would have been given one"
                request = Request(system=history.prompt.system, messages=history.messages, tools=history.tools)
            await self._models.read_ahead(route, request)
        except (Refusal, OSError) as error:  # The first real request meets the same fault, and reports it.
            logger.info("The built-in model did not read ahead: %s", error)


def _likeliest(db: Reader) -> Session | None:
    """The newest Bot if nobody has written to it yet, or else the one that worked last."""
    available = [bot.orchestrator for bot in bots.every(db) if not (bot.paused or bot.closed)]
    if available and not log.last_seq(db, available[-1].id, MAIN_ROOM):
        return available[-1]
    return max(available, key=lambda session: log.last_seq(db, session.id, MAIN_ROOM), default=None)
