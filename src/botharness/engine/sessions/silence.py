"""Notices a model that sends nothing. It only tells: a slow model on a CPU looks the same as one that hangs."""

import asyncio
from collections.abc import Callable

NOTICE_SECONDS: float = 45


class Silence:
    """Watches one request. `on_change` gets True after a long silence, and False when that ends."""

    def __init__(self, on_change: Callable[[bool], None]) -> None:
        self._on_change = on_change
        self._loop = asyncio.get_running_loop()
        self._since = self._loop.time()
        self._timer: asyncio.TimerHandle | None = self._loop.call_later(NOTICE_SECONDS, self._check)

    @property
    def seconds(self) -> float:
        return self._loop.time() - self._since

    def heard(self) -> None:
        self._since = self._loop.time()
        if not self._timer:
            self._on_change(False)
            self._check()

    def close(self) -> None:
        if self._timer:
            self._timer.cancel()

    def _check(self) -> None:
        left = NOTICE_SECONDS - self.seconds
        self._timer = self._loop.call_later(left, self._check) if left > 0 else None
        if not self._timer:
            self._on_change(True)
