"""Asks the Human about a new site while the command that wants it waits. No command is ever run a second time."""

import asyncio
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from datetime import datetime, timedelta
from typing import Any

from botharness.agent.decisions import store as decisions
from botharness.agent.decisions.rules import RulesChanged
from botharness.agent.decisions.store import DecisionChanged
from botharness.agent.shell.service import Attendant
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.cards import ApprovalCard
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.core.sentences import Sentence
from botharness.core.services import Lifecycle
from botharness.core.tasks import Tasks, cancel_and_wait
from botharness.core.transaction import Transaction
from botharness.engine.sandbox.command import Command
from botharness.engine.sandbox.executor import Ended
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import Session, StopRequested
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval, Pending
from botharness.tools.web import sites
from botharness.tools.web.store import WebSettingsChanged

#: How long a rejection holds, and an "Allow once" that came after its command had given up.
_REMEMBERED = timedelta(minutes=10)
_AGAIN = "The site is allowed now, but the command had already ended. Check what it did, and run what is left."


class _Attended:
    """A command that a call waits for, or will again once its card is answered."""

    def __init__(self) -> None:
        self.task: asyncio.Task[Ended]
        self.wanted: list[Approval] = []
        self.stirred = asyncio.Event()
        #: What its card asks, while no call waits for it.
        self.asked: Approval | None = None
        self.gave_up = False


_attended: ContextVar[_Attended | None] = ContextVar("attended", default=None)


class Asker(Attendant, Lifecycle):
    def __init__(self, db: Database, events: Events, clock: Clock, approver: Approver) -> None:
        self._db = db
        self._clock = clock
        self._approver = approver
        self._tasks = Tasks()
        self._held: dict[tuple[str, Command], _Attended] = {}
        self._waiting: dict[asyncio.Future[bool], tuple[Slug, Approval]] = {}
        self._answers: dict[tuple[str, str], tuple[bool, datetime]] = {}
        self._settled: set[str] = set()
        events.subscribe(DecisionChanged, self._decided)
        events.subscribe(StopRequested, self._stop)
        for change in (RulesChanged, WebSettingsChanged):
            events.subscribe(change, self._look_again)

    async def close(self) -> None:
        await self._tasks.close()

    async def attend(self, call: ToolCall, command: Command, run: Callable[[], Coroutine[Any, Any, Ended]]) -> Ended:
        key = (call.session.id, command)
        is_answer = bool(call.approved and call.approved.scope.startswith(sites.SCOPE))
        held = self._held.pop(key, None)
        if is_answer and not held:
            return Ended("", None, [f"[{_AGAIN}]"])
        if not held or (held.task.done() and not is_answer):
            held = _Attended()
            token = _attended.set(held)
            held.task = self._tasks.spawn(run())
            _attended.reset(token)
            held.task.add_done_callback(lambda _: held.stirred.set())
        held.asked = None
        try:
            while not held.task.done():
                held.stirred.clear()
                for approval in held.wanted:
                    held.asked = approval
                    self._approver.require(call, approval)
                held.asked = None
                await held.stirred.wait()
        except Pending:
            self._held[key] = held
            raise
        except BaseException:
            await cancel_and_wait(held.task)
            raise
        ended = held.task.result()
        return Ended(ended.output, ended.code, [f"[{_AGAIN}]", *ended.notes]) if is_answer and held.gave_up else ended

    async def ask(self, slug: Slug, approval: Approval) -> bool:
        allowed, at = self._answers.get((slug, approval.scope), (False, None))
        if at and self._clock.now() - at < _REMEMBERED:
            if allowed:
                del self._answers[slug, approval.scope]
            return allowed
        answer, held = asyncio.get_running_loop().create_future(), _attended.get()
        self._waiting[answer] = (slug, approval)
        try:
            if held:
                held.wanted.append(approval)
                held.stirred.set()
            else:
                await self._db.write(_post, slug, approval)
            return bool(await answer)
        finally:
            del self._waiting[answer]
            if held:
                held.wanted.remove(approval)
                held.gave_up |= answer.cancelled()

    def _decided(self, event: DecisionChanged) -> None:
        decision = self._db.read(decisions.get, event.message_id)
        card, status = decision.card, decision.outcome.status
        if not isinstance(card, ApprovalCard) or card.tool != "bash" or status == "pending":
            return
        approval, allowed = card.approval, status.startswith("allowed")
        # An allowed call is announced again as it starts and ends.
        if not approval.scope.startswith(sites.SCOPE) or event.message_id in self._settled:
            return
        self._settled.add(event.message_id)
        waiting = [answer for answer, asked in self._waiting.items() if asked == (event.slug, approval)]
        for answer in waiting:
            if not answer.done():
                answer.set_result(allowed)
        if status == "rejected" or (status == "allowed-once" and not waiting):
            self._answers[event.slug, approval.scope] = (allowed, self._clock.now())
        for key, held in list(self._held.items()):
            if not allowed and key[0] == decision.session.id and held.asked == approval:
                self._held.pop(key).task.cancel()

    def _look_again(self, _: object) -> None:
        for answer, (slug, approval) in self._waiting.items():
            if not answer.done() and self._db.read(sites.allows, slug, approval):
                answer.set_result(True)

    def _stop(self, event: StopRequested) -> None:
        for key in [key for key in self._held if key[0] == event.session_id]:
            self._held.pop(key).task.cancel()


def _post(tx: Transaction, slug: Slug, approval: Approval) -> None:
    """For a job or a schedule's check, which no call waits for."""
    session = Session(bots.get(tx, slug).orchestrator_id, slug, ORCHESTRATOR)
    card = ApprovalCard(session.id, "bash", approval)
    if all(each.card != card for each in decisions.in_state(tx, "pending", session)):
        question = Sentence("May I {action}?", action=approval.action)
        summary = Sentence("{question}\n{detail}", question=question, detail=approval.detail)
        decisions.post(tx, session, decisions.NO_CALL, card, summary, channels.ensure_dm(tx, slug), has_guests=False)
