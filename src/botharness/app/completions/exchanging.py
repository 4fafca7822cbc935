"""One request from its message to the end of its answer. A Bot's requests take turns, so that each gets its own."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import Awaitable, Callable
from contextlib import suppress

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.app.completions import answers, asking, store
from botharness.app.completions.reading import Asked
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import RosterChanged, Slug
from botharness.chat.attachments.intake import Intake
from botharness.chat.messaging.records import BotAuthor
from botharness.chat.messaging.sending import MessagePlaced
from botharness.core.database import Database, RecoveryStarted
from botharness.core.errors import Refusal, StorageUnavailable
from botharness.core.events import Events
from botharness.core.services import Services
from botharness.engine.sessions.runner import Runner
from botharness.engine.sessions.status import StatusSet
from botharness.engine.sessions.turn import TurnOver


class Exchanges:
    def __init__(self, services: Services) -> None:
        self._db = services[Database]
        self._intake = services[Intake]
        self._runner = services[Runner]
        self._turns: defaultdict[Slug, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._news: dict[str, asyncio.Event] = {}
        self._under_way: Counter[str] = Counter()
        events = services[Events]
        events.subscribe(MessagePlaced, self._placed)
        events.subscribe(StatusSet, lambda event: self._nudge(event.session.owner))
        events.subscribe(TurnOver, lambda event: self._nudge(event.session.owner))
        events.subscribe(AssignmentsChanged, lambda event: self._nudge(event.slug))
        for kind in (RosterChanged, RecoveryStarted):
            events.subscribe(kind, lambda _: self._nudge(*self._news))

    async def run(
        self,
        slug: Slug,
        asked: Asked,
        *,
        is_retry: bool,
        say: Callable[[str], Awaitable[None]],
        is_heard: Callable[[], bool],
    ) -> None:
        """Cancelling this takes nothing back: the Bot goes on, and the same request again gets its answer."""
        own = Counter(asked.fingerprints[-1:])
        is_retry |= own <= self._under_way
        self._under_way += own
        try:
            async with self._turns[slug]:
                if not is_heard():
                    return
                seq = await asking.ask(self._db, self._intake, slug, asked, is_retry=is_retry)
                ends_at = await self._follow(slug, seq, say)
                if is_heard():
                    with suppress(StorageUnavailable):  # The answer is good all the same.
                        await self._db.write(store.finish, seq, ends_at)
        finally:
            self._under_way -= own

    async def _follow(self, slug: Slug, seq: int, say: Callable[[str], Awaitable[None]]) -> int:
        news, told = asyncio.Event(), 0
        self._news[slug] = news
        try:
            while True:
                news.clear()
                answer = self._db.read(answers.so_far, seq)
                for message in answer.messages[told:]:
                    await say(answers.text_of(message))
                told = len(answer.messages)
                if answer.ends_at is not None:
                    return answer.ends_at
                if obstacle := answer.obstacle or self._blockage(slug):
                    raise obstacle
                await news.wait()
        finally:
            del self._news[slug]

    def _blockage(self, slug: Slug) -> Refusal | None:
        own = self._db.read(bots.get, slug).orchestrator_id
        for session, status in self._runner.statuses().get(slug, {}).items():
            if session.id == own and status.state == "blocked" and status.code:
                return Refusal(status.code, f"{status.message} {answers.KEPT}")
        return None

    def _placed(self, event: MessagePlaced) -> None:
        if isinstance(event.message.author, BotAuthor):
            self._nudge(event.message.author.slug)

    def _nudge(self, *slugs: str) -> None:
        for slug in slugs:
            if news := self._news.get(slug):
                news.set()
