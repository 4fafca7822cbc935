"""One run of one server: from the first use until it is idle, fails or is closed."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from importlib import import_module
from typing import TYPE_CHECKING, TypeVar

from botharness.core.clock import Clock
from botharness.core.deadline import deadline
from botharness.core.errors import Refusal
from botharness.core.sentences import Sentence
from botharness.tools.mcp.definitions import Definition

if TYPE_CHECKING:
    from botharness.tools.mcp.oauth import Account
    from botharness.tools.mcp.sdk import Link

T = TypeVar("T")

IDLE_SECONDS = 600


class Lost(Exception):
    """The server could not be started, went away or did not answer. The text says why, and is not yet redacted."""


class Connection:
    """The SDK's session lives in a task of its own, because it cancels the task that holds it when it fails."""

    def __init__(
        self, definition: Definition, environment: Mapping[str, str], clock: Clock, account: "Account | None"
    ) -> None:
        #: False once it takes no new work.
        self.usable = True
        self._clock = clock
        self._users = 0
        self._link: Link | None = None
        self._ready = asyncio.Event()
        self._idling: asyncio.Task[None] | None = None
        # Expiring this ends the task once, where a second `cancel()` would cut the SDK's shutdown short.
        self._life: asyncio.Timeout | None = None
        #: Its result says why it ended.
        self.task = asyncio.create_task(self._hold(definition, environment, account))

    async def use(self, work: Callable[["Link"], Awaitable[T]], seconds: float) -> T:
        """Raises `Lost`, or the `Refusal` that `work` raised."""
        self._users += 1
        self._stop_idling()
        attempt = asyncio.create_task(self._when_ready(work))
        try:
            async with deadline(self._clock, seconds):
                await asyncio.wait((attempt, self.task), return_when=asyncio.FIRST_COMPLETED)
            if not attempt.done():
                raise Lost(self.task.result())
            return attempt.result()
        except TimeoutError as error:
            self.usable = False
            raise Lost(Sentence("No answer in {seconds:g} seconds.", seconds=seconds)) from error
        finally:
            attempt.cancel()
            self._users -= 1
            if not self._users and self.usable:
                self._idling = asyncio.create_task(self._close_when_idle())
            elif not self._users:  # Not sooner: one call that hangs is no reason to break the others.
                self.close()

    def close(self) -> None:
        self.usable = False
        self._stop_idling()
        if life := self._life:
            self._life = None
            life.reschedule(0)

    async def _when_ready(self, work: Callable[["Link"], Awaitable[T]]) -> T:
        await self._ready.wait()
        assert self._link
        try:
            return await work(self._link)
        except Refusal:
            raise
        except Exception as error:
            self.usable = False
            raise Lost(self._link.explain(error)) from error

    async def _hold(self, definition: Definition, environment: Mapping[str, str], account: "Account | None") -> str:
        try:
            sdk = await asyncio.to_thread(import_module, "botharness.tools.mcp.sdk")
            self._link = link = sdk.Link(definition, environment, account)
            if self.usable:
                async with asyncio.timeout(None) as self._life, link.opened():
                    self._ready.set()
                    await asyncio.Future()
        except TimeoutError:
            pass
        except Exception as error:
            if self._link:
                return self._link.explain(error)
            return Sentence("The MCP SDK could not be loaded: {cause}.", cause=error)
        finally:
            self._life = None
            self.close()
        return Sentence("It was stopped.")

    async def _close_when_idle(self) -> None:
        await self._clock.sleep(IDLE_SECONDS)
        self.close()

    def _stop_idling(self) -> None:
        if self._idling:
            self._idling.cancel()
