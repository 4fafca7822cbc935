"""The Host's one timer. What is due, and when, is in the database, so a restart forgets nothing."""

import asyncio
import logging
from abc import ABC, abstractmethod
from datetime import datetime, timedelta

from botharness.core.clock import Clock, Timestamp
from botharness.core.database import Database
from botharness.core.events import Event, Events
from botharness.core.services import Lifecycle
from botharness.core.settings import Setting
from botharness.core.tasks import cancel_and_wait
from botharness.core.transaction import Reader, Transaction

logger = logging.getLogger(__name__)

#: A sleep counts neither the time that a laptop is shut nor a step of the wall clock. So a long one is taken in
#: stretches, with a look at the clock, and at nothing else, between them.
LONGEST_STRETCH_SECONDS = 60

#: The latest that the clock has read when an alarm was set. Finding it well before that, we know that it went back.
_SET_AT = Setting[Timestamp | None]("timer.set-at", str | None, None)
_STEP_BACK = timedelta(minutes=1)


class Alarms(ABC):
    """A base for services that keep times at which something must happen."""

    @abstractmethod
    def earliest(self, db: Reader) -> Timestamp | None: ...

    @abstractmethod
    def ring(self, tx: Transaction) -> None:
        """Acts on what is due at `tx.now`, and moves or clears its time."""

    def rewind(self, tx: Transaction) -> None:  # noqa: B027 (a time that someone chose stays as it is)
        """The clock has gone back. Brings nearer each time that was worked out from its old reading."""


class AlarmMoved(Event, frozen=True):
    """`Alarms.earliest` may have a new answer."""


class Timer(Lifecycle):
    def __init__(self, db: Database, clock: Clock, events: Events, alarms: list[Alarms]) -> None:
        self._db = db
        self._clock = clock
        self._alarms = alarms
        self._waiting: asyncio.Task[None] | None = None
        events.subscribe(AlarmMoved, self._moved)

    async def start(self) -> None:
        self._waiting = asyncio.create_task(self._run())

    async def close(self) -> None:
        waiting, self._waiting = self._waiting, None
        await cancel_and_wait(waiting)

    def _moved(self, _: AlarmMoved) -> None:
        """A ringing that this interrupts still commits, and another one then finds nothing due."""
        if self._waiting:
            self._waiting.cancel()
            self._waiting = asyncio.create_task(self._run())

    async def _run(self) -> None:
        while not self._db.recovery:
            try:
                if not (times := [time for each in self._alarms if (time := self._db.read(each.earliest))]):
                    return
                if await self._sleep_until(datetime.fromisoformat(min(times)), self._db.read(_SET_AT.get)):
                    await asyncio.gather(*(self._db.write_when_there_is_room(each.ring) for each in self._alarms))
                else:
                    await self._db.write_when_there_is_room(self._rewind)
            except Exception:
                logger.exception("An alarm failed, and will be tried again")
                await self._clock.sleep(LONGEST_STRETCH_SECONDS)

    async def _sleep_until(self, due: datetime, set_at: Timestamp | None) -> bool:
        """False if it stops short because the clock has gone back."""
        while (now := self._clock.now()) < due:
            if set_at and now < datetime.fromisoformat(set_at) - _STEP_BACK:
                return False
            await self._clock.sleep_towards(due, LONGEST_STRETCH_SECONDS)
        return True

    def _rewind(self, tx: Transaction) -> None:
        _SET_AT.set(tx, tx.now)
        for each in self._alarms:
            each.rewind(tx)


def note_setting(tx: Transaction, _: AlarmMoved) -> None:
    if tx.now > (_SET_AT.get(tx) or ""):
        _SET_AT.set(tx, tx.now)
