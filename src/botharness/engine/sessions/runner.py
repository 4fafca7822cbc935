"""Gives each Session that has work one task. An idle Session has none."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial

from botharness.core.errors import StorageUnavailable
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.engine.sessions import inputs, store
from botharness.engine.sessions.asking import Engine
from botharness.engine.sessions.hooks import OwnerRerouted, RetryAsked
from botharness.engine.sessions.loop import Loop
from botharness.engine.sessions.role import Role
from botharness.engine.sessions.status import IDLE, THINKING, AsideChanged, Status
from botharness.engine.sessions.store import Session, SessionId, StopRequested, Woken
from botharness.models.service import RouteChosen

logger = logging.getLogger(__name__)


class Runner(Lifecycle):
    def __init__(self, engine: Engine, roles: list[Role]) -> None:
        self._engine = engine
        self._roles = {role.name: role for role in roles}
        self._loops: dict[SessionId, Loop] = {}
        self._aside: list[tuple[Session, Status]] = []
        self._tasks = Tasks()
        engine.events.subscribe(Woken, lambda event: self.wake(event.session_id))
        engine.events.subscribe(StopRequested, self._stop)
        engine.events.subscribe(RetryAsked, self._retry)
        engine.events.subscribe(RouteChosen, lambda _: self._routes_changed())
        engine.events.subscribe(OwnerRerouted, lambda event: self._routes_changed(event.owner))

    async def start(self) -> None:
        """Picks up whatever the last run of the Host left undone."""
        for session_id in self._engine.db.read(lambda db: store.unfinished(db) + inputs.sessions_to_wake(db)):
            self.wake(session_id)

    async def close(self) -> None:
        was_busy = bool(self._tasks)
        await self._tasks.close()
        if was_busy:
            with suppress(StorageUnavailable):
                await self._engine.db.write(store.note_clean_shutdown)

    def wake(self, session_id: SessionId) -> None:
        """Safe to call at any time: it starts a task only if the database shows work and no task has it."""
        if self._tasks.closed:
            return
        if running := self._loops.get(session_id):
            running.nudge()
            return
        session = self._engine.db.read(store.get, session_id)
        loop = Loop(self._engine, session, self._roles[session.role])
        if loop.is_due():
            self._loops[session_id] = loop
            loop.set_status(THINKING)
            self._tasks.spawn(self._run(loop))

    async def stop(self, session_id: SessionId, command: Callable[[Transaction], None]) -> None:
        """Runs the command that stops a Session. On a full disk its work ends now, and the record follows."""
        db = self._engine.db
        try:
            await db.write(command)
        except StorageUnavailable:
            db.require_healthy()
            stops = {session_id: command}
            for child in db.read(store.unfinished_children, session_id):
                stops[child] = partial(store.request_stop, session_id=child)
            for each, stop in stops.items():
                if loop := self._loops.get(each):
                    loop.unrecorded_stop = stop
                self._engine.events.publish(StopRequested(each))

    def abandon_requests(self) -> bool:
        """For a shutdown, under a `Hold`. Says whether any Session is still in the middle of a step."""
        busy = [loop for loop in self._loops.values() if loop.abandon_request()]
        return bool(busy or self._aside)

    def statuses(self) -> dict[str, dict[Session, Status]]:
        """The Sessions that run or are about to, by owner."""
        by_owner: dict[str, dict[Session, Status]] = {}
        for session, status in (*self._aside, *((loop.session, loop.status) for loop in self._loops.values())):
            by_owner.setdefault(session.owner, {})[session] = status
        return by_owner

    @contextmanager
    def working_aside(self, session: Session, tool: str) -> Iterator[None]:
        """Counts a Session as working while a call of its own runs outside its Turns."""
        self._aside.append(entry := (session, Status("working", tool=tool)))
        self._engine.events.publish(AsideChanged(session))
        try:
            yield
        finally:
            self._aside.remove(entry)
            self._engine.events.publish(AsideChanged(session))

    async def _run(self, loop: Loop) -> None:
        try:
            await loop.run()
        except Exception:
            logger.exception("Session %s cannot go on", loop.session.id)
        finally:
            # No await lies between the loop's last look for work and this line, so no wake can fall in between.
            del self._loops[loop.session.id]
            loop.set_status(IDLE)

    def _stop(self, event: StopRequested) -> None:
        if loop := self._loops.get(event.session_id):
            loop.interrupt()
        else:
            self.wake(event.session_id)

    def _retry(self, event: RetryAsked) -> None:
        if loop := self._loops.get(event.session_id):
            loop.retry_now()

    def _routes_changed(self, owner: str | None = None) -> None:
        for loop in self._loops.values():
            if owner in (None, loop.session.owner):
                loop.routes_changed()
