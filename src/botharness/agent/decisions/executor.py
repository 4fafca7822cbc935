"""Runs an Orchestrator's approved calls beside its Turns, at most once each, and puts the results in its Inbox."""

import asyncio
from contextlib import ExitStack

from botharness.agent.decisions import store
from botharness.agent.decisions.store import CallAllowed, Decision
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.cards import ApprovalCard
from botharness.chat.messaging.records import EventId
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Events
from botharness.core.services import Lifecycle, Services
from botharness.core.tasks import Tasks
from botharness.core.transaction import Transaction
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.calls import OUTCOME_UNKNOWN, PreparedCall, refused
from botharness.engine.sessions.log import Result
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.store import StopRequested
from botharness.engine.sessions.waits import Pending

_IMAGES_LEFT_OUT = "\n[Its images cannot come in the Inbox. An Assignment that makes the call sees them.]"
_STOPPED = "The Human allowed it, then stopped it while it ran. What it had done by then remains."


class Executor(Lifecycle):
    def __init__(self, db: Database, events: Events, runner: Runner, services: Services) -> None:
        self._db = db
        self._runner = runner
        self._services = services
        self._tasks = Tasks()
        self._running: dict[EventId, asyncio.Task[Result | Pending]] = {}
        events.subscribe(CallAllowed, lambda event: self._spawn(event.message_id))
        events.subscribe(StopRequested, self._stop_all)

    async def start(self) -> None:
        for decision in self._db.read(lambda db: store.in_state(db, "started") + store.in_state(db, "allowed")):
            self._spawn(decision.message_id)

    async def close(self) -> None:
        await self._tasks.close()

    def stop(self, message_id: EventId) -> None:
        # Only once: a second cancellation would cut short the call's own clearing up.
        if call := self._running.pop(message_id, None):
            call.cancel()

    def _stop_all(self, event: StopRequested) -> None:
        for decision in self._db.read(store.in_state, "started"):
            if decision.session.id == event.session_id:
                self.stop(decision.message_id)

    def _spawn(self, message_id: EventId) -> None:
        decision, shown = self._db.read(store.get, message_id), ExitStack()
        assert isinstance(decision.card, ApprovalCard)
        # From before the Human hears back until the result has woken the Bot, so that it is never idle in between.
        shown.enter_context(self._runner.working_aside(decision.session, decision.card.tool))
        self._tasks.spawn(self._run(decision)).add_done_callback(lambda _: shown.close())

    async def _run(self, decision: Decision) -> None:
        if not (prepared := await self._db.write_when_there_is_room(self._begin, decision)):
            return
        call = self._running[decision.message_id] = asyncio.create_task(prepared.run_outside())
        try:
            result = await call
        except asyncio.CancelledError:
            if decision.message_id in self._running:  # The Host is closing, and its next start tells.
                raise
            await self._db.write_when_there_is_room(_finish_stopped, decision)
        else:
            await self._db.write_when_there_is_room(_finish, decision, result)
        finally:
            self._running.pop(decision.message_id, None)

    def _begin(self, tx: Transaction, decision: Decision) -> PreparedCall | None:
        assert isinstance(decision.card, ApprovalCard)
        try:
            if decision.state == "started":
                raise OUTCOME_UNKNOWN
            bots.require_open(tx, Slug(decision.session.owner))
            room, approval = Budget().result_characters, decision.card.approval
            prepared = PreparedCall.of(self._services, decision.session, decision.call, room=room, approved=approval)
            prepared.context.origin = decision.origin
        except Refusal as refusal:
            _finish(tx, decision, refused(decision.call.id, refusal))
            return None
        if isinstance(done := prepared.start(tx), PreparedCall):
            store.set_state(tx, decision, "started")
            return done
        _finish(tx, decision, done)
        return None


def _finish(tx: Transaction, decision: Decision, result: Result | Pending) -> None:
    store.set_state(tx, decision, "closed")
    if isinstance(result, Pending):
        result.arrange(tx)  # What it would do has changed since the Human looked, so they are asked again.
    else:
        unseen = _IMAGES_LEFT_OUT if result.images else ""
        store.tell_orchestrator(tx, decision, f"The Human allowed it. The result:\n{result.content}{unseen}")


def _finish_stopped(tx: Transaction, decision: Decision) -> None:
    store.close_as_stopped(tx, decision)
    store.tell_orchestrator(tx, decision, _STOPPED, wakes=False)
