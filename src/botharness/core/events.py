"""In-process notifications. They tell that something changed; the database tells what is true."""

import logging
from collections import defaultdict, deque
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar

from botharness.core.records import Record

logger = logging.getLogger(__name__)


class Event(Record, frozen=True):
    pass


class Broadcast(Event, frozen=True):
    """An event that clients also receive, on the stream, under the name `topic`."""

    topic: ClassVar[str]


E = TypeVar("E", bound=Event)


class Events:
    def __init__(self) -> None:
        self._handlers: defaultdict[type, list[Callable[[Any], object]]] = defaultdict(list)
        self._queue: deque[Event] = deque()

    def subscribe(self, kind: type[E], handler: Callable[[E], object]) -> None:
        """Calls `handler` for each event of this class or a subclass. It must not block."""
        self._handlers[kind].append(handler)

    def publish(self, event: Event) -> None:
        """An event published by a listener waits for the current one, so every listener sees the same order."""
        self._queue.append(event)
        if len(self._queue) == 1:
            while self._queue:
                self._deliver(self._queue[0])
                self._queue.popleft()

    def _deliver(self, event: Event) -> None:
        for kind in type(event).__mro__:
            for handler in self._handlers.get(kind, ()):
                try:
                    handler(event)
                except Exception:
                    # The change is already committed, so one listener must not hide it from the others.
                    logger.exception("A listener failed on %s", type(event).__name__)
