"""The agent loop: commit, wait for a model, a tool or a person, commit. `turn.py` holds its rules."""

import asyncio
import logging
from collections.abc import Callable
from typing import TypeVar

from botharness.core.database import RETRY_SECONDS
from botharness.core.errors import StorageUnavailable
from botharness.core.sentences import Sentence
from botharness.core.transaction import Transaction
from botharness.engine.sessions.asking import Asker, Engine
from botharness.engine.sessions.calls import PreparedCall
from botharness.engine.sessions.hooks import Preparer
from botharness.engine.sessions.log import CallParked, TurnEnded
from botharness.engine.sessions.role import Role
from botharness.engine.sessions.status import THINKING, Status, StatusSet
from botharness.engine.sessions.store import Session
from botharness.engine.sessions.turn import Ask, Next, Outcome, Turn, advance, begin, is_due, room_to_open

logger = logging.getLogger(__name__)

T = TypeVar("T")

_BUG = TurnEnded(
    "failed", "internal-error", Sentence("BotHarness hit a bug in this Turn. The Host's log has the details.")
)


class Loop:
    """Drives one Session for as long as it has work."""

    def __init__(self, engine: Engine, session: Session, role: Role) -> None:
        self.session = session
        self.status = THINKING
        #: A Stop that the disk had no room for. The next commit begins with it.
        self.unrecorded_stop: Callable[[Transaction], None] | None = None
        self._engine = engine
        self._role = role
        self._asker: Asker | None = None
        self._waiting_for: Next = None
        self._interrupted = False
        self._woken = False
        self._wait: asyncio.Timeout | None = None

    def is_due(self) -> bool:
        return self._engine.db.read(is_due, self.session, self._role, self._engine.services)

    async def run(self) -> None:
        """For a Session that `is_due`."""
        while True:
            try:
                await self._run_turn()
            except StorageUnavailable as error:
                await self._wait_for_room(error)
            except Exception:
                # Returning leaves further messages for the next wake, so a lasting bug cannot spin.
                logger.exception("A Turn of Session %s failed", self.session.id)
                await self._commit(self._load(), advance, _BUG)
                return
            if not self.is_due():
                return

    def interrupt(self) -> None:
        """Abandons the request, call or pause in progress, so that the loop looks at the database again."""
        self._interrupted = True
        if self._wait and not self._wait.expired():
            self._wait.reschedule(0)

    def nudge(self) -> None:
        """Something has come for this Session. Only a parked one has to be told."""
        self._woken = True
        if isinstance(self._waiting_for, CallParked):
            self.interrupt()

    def abandon_request(self) -> bool:
        """Gives up a model request, which can be made again. Says whether the loop has yet to come to rest."""
        if isinstance(self._waiting_for, Ask):
            self.interrupt()
        return not isinstance(self._waiting_for, CallParked)

    def routes_changed(self) -> None:
        if self._asker and (self.status.code in ("no-model", "retrying") or self._asker.waits_for_replaced_model()):
            self._asker.choose_routes()
            self.interrupt()

    def retry_now(self) -> None:
        if self._asker and self.status.code in ("slow", "retrying"):
            self._asker.choose_routes()
            self.interrupt()

    def set_status(self, status: Status) -> None:
        self.status = status
        self._engine.events.publish(StatusSet(self.session, status))

    async def _run_turn(self) -> None:
        for preparer in self._engine.services[list[Preparer]]:
            await preparer.prepare(self.session)
        await self._role.prepare(self.session)
        turn = self._load()
        asker = self._asker = Asker(self._engine, turn, self.set_status)
        prompt = await turn.opening_prompt()
        self._waiting_for = await self._commit(turn, begin, prompt)
        while self._waiting_for:
            try:
                async with asyncio.timeout(0 if self._interrupted else None) as self._wait:
                    outcome = await self._wait_for(self._waiting_for, asker)
            except TimeoutError:
                if not self._interrupted:  # Not our own signal. Asking again at once could spin for ever.
                    raise
                outcome = None
            finally:
                self._wait = self._waiting_for = None
            self._waiting_for = await self._commit(turn, advance, outcome)
        self._engine.recent.keep(turn.history)

    async def _wait_for(self, what: Ask | PreparedCall | CallParked, asker: Asker) -> Outcome:
        if isinstance(what, Ask):
            return await asker.ask()
        if isinstance(what, PreparedCall):
            self.set_status(Status("working", tool=what.tool.name))
            return await what.run_outside()
        self.set_status(Status("waiting" if what.for_person else "working"))
        return None if self._woken else await asyncio.Future()

    async def _commit(self, turn: Turn, rule: Callable[[Transaction, Turn, T], Next], argument: T) -> Next:
        """Keeps trying while the disk is full, so that a response that was paid for is not lost."""
        news = self._asker.news if self._asker else []

        def command(tx: Transaction) -> Next:
            self._interrupted = self._woken = False  # Whatever caused them, this transaction sees it.
            if stop:
                stop(tx)
            for event in news:
                tx.emit(event)
            return rule(tx, turn, argument)

        while True:
            stop = self.unrecorded_stop
            try:
                waiting_for = await self._engine.db.write(command)
            except StorageUnavailable as error:
                await self._wait_for_room(error)
                turn.history = self._engine.recent.take(self.session, turn.history.room)
            else:
                news.clear()
                self.unrecorded_stop = None if stop else self.unrecorded_stop
                return waiting_for

    async def _wait_for_room(self, error: StorageUnavailable) -> None:
        self._engine.db.require_healthy()
        self.set_status(Status("blocked", code=error.code, message=error.sentence))
        await self._engine.clock.sleep(RETRY_SECONDS)

    def _load(self) -> Turn:
        room = self._engine.db.read(room_to_open, self.session, self._role)
        return Turn(self.session, self._role, self._engine.recent.take(self.session, room), self._engine.services)
