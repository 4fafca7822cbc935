"""What a Turn does about a provider's faults: wait and retry, move to a fallback Route, or give up."""

import random
from collections.abc import Sequence

import msgspec

from botharness.core.sentences import Sentence
from botharness.engine.sessions.log import TurnEnded
from botharness.models.interface import ModelError, Route

_RETRY_SECONDS = (0.5, 1, 2, 4, 8, 15, 30, 60, 60)
#: With another way at hand, a request gets this many retries and no long wait.
_FEW_RETRIES, _SHORT_WAIT = 2, 10
_LONGEST_RETRY_AFTER = 600


class Retry(msgspec.Struct, frozen=True):
    after_seconds: float
    reason: str


class Recovery:
    """`routes` are the Session's own, then its fallbacks."""

    def __init__(self, routes: Sequence[Route]) -> None:
        self.own = routes[0]
        #: Why the Session's own Route was left.
        self.own_fault: ModelError | None = None
        self._routes = list(routes)
        self._retries = 0

    @property
    def route(self) -> Route:
        return self._routes[0]

    def start_counting_afresh(self) -> None:
        self._retries = 0

    def after(self, error: ModelError) -> Retry | TurnEnded | None:
        """None: ask the new `route` at once."""
        soon_over = error.transient and self._retries < _FEW_RETRIES and (error.retry_after or 0) <= _SHORT_WAIT
        if self._routes[1:] and not soon_over:
            return self._fall_back(error)
        if error.transient and self._retries < len(_RETRY_SECONDS):
            return self._retry(error)
        if self.own_fault and self.route != self.own:
            message = Sentence(
                "{reason}\nThe fallback {author} failed too. {other_reason}",
                reason=self.own_fault.sentence,
                author=self.route.author,
                other_reason=error.sentence,
            )
            return TurnEnded("failed", self.own_fault.code, message)
        return TurnEnded("failed", error.code, error.sentence)

    def _fall_back(self, error: ModelError) -> Retry | None:
        if self.own_fault is None:
            self.own_fault = error
            if error.transient:  # A broken fallback must not cost it the rest of its retries.
                self._routes.append(self.own)
        del self._routes[0]
        self._retries = 0
        return self._retry(self.own_fault) if self.route == self.own else None

    def _retry(self, error: ModelError) -> Retry:
        asked = min(error.retry_after or 0, _LONGEST_RETRY_AFTER)
        backoff = _RETRY_SECONDS[self._retries] * random.uniform(0.75, 1)
        self._retries += 1
        return Retry(max(asked, backoff), error.sentence)
