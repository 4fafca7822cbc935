"""Decides whether a Turn compacts before its next request, and gathers what the new prompt needs."""

from collections.abc import Awaitable, Callable

from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.secrets import Secrets
from botharness.core.services import Services
from botharness.engine.sessions import compaction
from botharness.engine.sessions.compaction import SHORT_TAIL, Compaction
from botharness.engine.sessions.hooks import Keeper, PinnedContext
from botharness.engine.sessions.log import Prompt
from botharness.engine.sessions.status import Status
from botharness.engine.sessions.store import MAIN_ROOM, is_private
from botharness.engine.sessions.turn import Turn
from botharness.models.interface import Request


class Compactor:
    def __init__(self, services: Services, clock: Clock, turn: Turn, set_status: Callable[[Status], None]) -> None:
        self._services = services
        self._db = services[Database]
        self._clock = clock
        self._turn = turn
        self._set_status = set_status

    async def compact_if_due(
        self, ask: Callable[[Request], Awaitable[str]], *, readable: int, must_fit: int
    ) -> Prompt | None:
        """`readable` is the model's whole window. `must_fit` replaces both windows after an overflow."""
        turn, history = self._turn, self._turn.history
        is_full = must_fit or (history.has_new_replies and compaction.size_of(history) > turn.budget.compact_at)
        paused = history.has_new_replies and self._db.read(compaction.is_due_after_pause, history, self._clock.now())
        if not (is_full or paused or history.cut):
            return None

        self._set_status(Status("thinking", code="compacting", message="Summarising older messages to make room."))
        window, tokens = must_fit or turn.budget.window, compaction.transcript_tokens(must_fit or readable)
        tail = 0 if history.cut == "all" else SHORT_TAIL if paused or history.cut else window
        plan = Compaction.of(history, window, tail)
        if history.room == MAIN_ROOM:
            for keeper in self._services[list[Keeper]]:
                await keeper.keep(turn.session, tokens, ask)
        if history.cut == "all":
            return plan.prompt_afresh(await turn.fresh_prompt(plan.kept), self._pinned(plan))

        summary = await ask(plan.summary_request(tokens)) if plan.dropped else plan.earlier_summary or "(Nothing.)"
        if not (summary or is_full or history.cut):
            return None  # Saving money is no reason to lose history.
        redacted = self._services[Secrets].redact(summary)
        return plan.prompt(await turn.fresh_prompt(plan.kept), redacted, self._pinned(plan))

    def _pinned(self, plan: Compaction) -> list[str]:
        hooks = self._services[list[PinnedContext]] if is_private(self._turn.history.room) else []
        texts = (self._db.read(each.pinned, self._turn.session, plan.pinned_characters) for each in hooks)
        return [text for text in texts if text]
