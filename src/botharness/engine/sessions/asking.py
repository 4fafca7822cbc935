"""Getting one Turn its responses, with a compaction first when the history is too long."""

import asyncio
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import Refusal
from botharness.core.events import Event, Events
from botharness.core.sentences import Sentence
from botharness.core.services import Services
from botharness.engine.sessions import compaction
from botharness.engine.sessions.budget import Budget
from botharness.engine.sessions.compactor import Compactor
from botharness.engine.sessions.hooks import Attempted, FellBack, RequestGate, Router
from botharness.engine.sessions.log import Input, Prompt, Response, TurnEnded
from botharness.engine.sessions.recent import RecentHistories
from botharness.engine.sessions.recovery import Recovery, Retry
from botharness.engine.sessions.silence import Silence
from botharness.engine.sessions.status import THINKING, Status, Streamed
from botharness.engine.sessions.turn import Outcome, Turn
from botharness.engine.sessions.withholding import prompts_without_refused
from botharness.models.interface import ModelError, OnProgress, PartialCall, Reply, Request, Route
from botharness.models.service import Models

_MAX_OVERFLOWS = 3
#: A model that has said nothing for this long is not waited for, once another has been chosen.
_GRACE_SECONDS = 2
#: The same request would meet these again.
_REFUSALS = ("model-refused", "context-overflow")


@dataclass(frozen=True, kw_only=True)
class Engine:
    db: Database
    events: Events
    clock: Clock
    models: Models
    recent: RecentHistories
    router: Router
    services: Services


class Asker:
    def __init__(self, engine: Engine, turn: Turn, set_status: Callable[[Status], None]) -> None:
        #: What has happened since the last commit, to be emitted by the next.
        self.news: list[Event] = []
        self._engine = engine
        self._turn = turn
        self._set_status = set_status
        self._silence: Silence | None = None
        self._compactor = Compactor(engine.services, engine.clock, turn, set_status)
        self.choose_routes()

    def choose_routes(self) -> None:
        """Once for a Turn, so that a change of model starts with the next, unless this one is stuck."""
        self._recovery: Recovery | None = None
        self._refusal: Refusal | None = None
        try:
            if routes := self._routes():
                self._recovery = Recovery(routes)
                self._start_on_route(self._recovery)
        except Refusal as refusal:
            self._refusal = refusal

    def waits_for_replaced_model(self) -> bool:
        if not (self._recovery and self._silence and self._silence.seconds > _GRACE_SECONDS):
            return False
        with suppress(Refusal):
            return self._recovery.own not in self._routes()[:1]
        return False

    async def ask(self) -> Outcome:
        """One attempt. None means: look at the database, then ask again."""
        if not self._recovery:
            self.choose_routes()
        if self._refusal:
            # No message is taken while files are unopened, so the next one would start Turns without end.
            return await self._open_files() or TurnEnded("failed", self._refusal.code, self._refusal.sentence)
        if not (recovery := self._recovery):
            self._set_status(Status("blocked", code="no-model", message=Sentence("Choose a model in Settings.")))
            return await asyncio.Future()  # Choosing one interrupts this.
        if self._turn.is_outdated and (prompt := await self._turn.opening_prompt()):
            return prompt  # The upgrade found a call open, which had to get its result first.
        if opened := await self._open_files():
            return opened
        for gate in self._engine.services[list[RequestGate]]:
            if (verdict := await gate.admit(self._turn.session, recovery.route)) is not True:
                return verdict or None
        try:
            return await self._compact(recovery) or await self._respond(recovery)
        except ModelError as error:
            return await self._recover_from(recovery, error)

    def _routes(self) -> Sequence[Route]:
        return self._engine.db.read(self._engine.router.routes, self._turn.session, self._turn.history.room)

    async def _open_files(self) -> Input | None:
        turn, paths = self._turn, self._turn.history.unopened_files
        return await turn.role.open_files(turn.session, paths, turn.budget) if paths else None

    async def _respond(self, recovery: Recovery) -> Response:
        session, history = self._turn.session, self._turn.history
        assert history.prompt, "begin() records the prompt"
        request = Request(
            system=history.prompt.system,
            messages=history.messages,
            tools=history.tools,
            may_call=not history.text_only,
            memo=history.memo,
        )
        self._set_status(THINKING)
        publish = self._engine.events.publish
        reply = await self._attempt(recovery, request, lambda calls, text=(): publish(Streamed(session, calls, text)))
        self._overflows = 0
        return Response(reply if request.may_call else replace(reply, calls=()))

    async def _attempt(
        self, recovery: Recovery, request: Request, on_progress: OnProgress, *, for_compaction: bool = False
    ) -> Reply:
        session, route = self._turn.session, recovery.route
        silence = self._silence = Silence(lambda is_silent: self._set_status(_slow(route) if is_silent else THINKING))

        def heard(calls: Sequence[PartialCall], text: Sequence[str] = ()) -> None:
            silence.heard()
            if calls or text:
                on_progress(calls, text)

        attempted = partial(Attempted, session, route, room=self._turn.history.room, for_compaction=for_compaction)
        try:
            reply = await self._engine.models.respond(route, request, heard)
        except (ModelError, asyncio.CancelledError) as error:
            usage = error.usage if isinstance(error, ModelError) else None
            self.news.append(attempted(usage, failed=True))
            raise
        finally:
            silence.close()
            self._silence = None
            self._size_budget(recovery)  # An answer, or an overflow error, may have told the real window.
        recovery.start_counting_afresh()
        self.news.append(attempted(reply.usage, failed=False))
        if (fault := recovery.own_fault) and route != recovery.own:
            self.news.append(FellBack(session, recovery.own, route, fault.code, fault.sentence))
        return reply

    async def _recover_from(self, recovery: Recovery, error: ModelError) -> Outcome:
        if error.code == "context-overflow" and self._overflows < _MAX_OVERFLOWS:
            # The window is smaller than we believed, or the text denser. Each refusal halves the next try.
            too_long = min(self._turn.budget.window, compaction.size_of(self._turn.history))
            self._overflows += 1
            self._must_fit = too_long if self._overflows == 1 else too_long // 2
            return None
        if error.code == "model-refused" and (prompt := await self._find_accepted_prompt(recovery)):
            return prompt

        route = recovery.route
        step = recovery.after(error)
        if recovery.route != route:
            self._start_on_route(recovery)
        if not isinstance(step, Retry):
            return step
        self._set_status(Status("thinking", code="retrying", message=step.reason))
        await self._engine.clock.sleep(step.after_seconds)
        return None

    async def _find_accepted_prompt(self, recovery: Recovery) -> Prompt | None:
        """Tries first, so that a refusal with another cause, such as a wrong setting, costs no history."""
        for prompt in prompts_without_refused(self._turn.history):
            with suppress(ModelError):
                request = Request(system=prompt.system, messages=prompt.opening(), tools=prompt.tools)
                await self._attempt(recovery, request, _unwatched)
                return prompt
        return None

    async def _compact(self, recovery: Recovery) -> Prompt | None:
        """None if no compaction is due."""

        async def ask(request: Request) -> str:
            try:
                return (await self._attempt(recovery, request, _unwatched, for_compaction=True)).text.strip()
            except ModelError as error:
                if error.code not in _REFUSALS:  # A cut cannot be undone, so any other fault is met as for an answer.
                    raise
                return ""

        readable = self._engine.models.context_window(recovery.route)
        prompt = await self._compactor.compact_if_due(ask, readable=readable, must_fit=self._must_fit)
        self._must_fit = 0
        return prompt

    def _start_on_route(self, recovery: Recovery) -> None:
        self._overflows = 0
        #: After an overflow: the window that the next compaction must aim for.
        self._must_fit = 0
        self._size_budget(recovery)

    def _size_budget(self, recovery: Recovery) -> None:
        self._turn.budget = Budget(self._engine.models.working_window(recovery.route))


def _slow(route: Route) -> Status:
    message = Sentence(
        "{model} has sent nothing for a while. It may still be loading, reading or thinking. "
        "You can wait, retry, or choose another model.",
        model=route.author,
    )
    return Status("thinking", code="slow", message=message)


def _unwatched(*_: object) -> None:
    pass
