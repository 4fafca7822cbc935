"""Lets an Orchestrator wait a little for an Assignment without going deaf."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from botharness.agent.assignments.store import AssignmentsChanged
from botharness.core.events import Events
from botharness.engine.sessions.store import Session, Woken


class Watch:
    def __init__(self, events: Events) -> None:
        #: Under each waiter's Session id and its Bot's slug.
        self._signals: dict[str, asyncio.Event] = {}
        events.subscribe(AssignmentsChanged, lambda event: self._signal(event.slug))
        events.subscribe(Woken, lambda event: self._signal(event.session_id))

    @contextmanager
    def news_for(self, orchestrator: Session) -> Iterator[asyncio.Event]:
        """Set whenever the Bot gets a message or one of its Assignments changes."""
        news = self._signals[orchestrator.id] = self._signals[orchestrator.owner] = asyncio.Event()
        try:
            yield news
        finally:
            del self._signals[orchestrator.id], self._signals[orchestrator.owner]

    def _signal(self, name: str) -> None:
        if news := self._signals.get(name):
            news.set()
