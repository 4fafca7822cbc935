"""Asks a child process for prices. The table is nearly as big as the Host, so it is held only while in use."""

import asyncio
import sys
from collections.abc import Iterable
from contextlib import suppress

import msgspec

from botharness.core.errors import Refusal
from botharness.core.services import Lifecycle

#: The answer to so many fits in the line that a stream reader buffers.
BATCH_SIZE = 500
_LINGER_SECONDS = 120
_PATIENCE_SECONDS = 30


class Pricer(Lifecycle):
    def __init__(self) -> None:
        self._child: asyncio.subprocess.Process | None = None
        self._dismissal: asyncio.TimerHandle | None = None
        self._busy = asyncio.Lock()

    async def dollars(self, billables: Iterable[str]) -> list[float | None]:
        """The cost of each encoded `Billable`. None where the price is unknown."""
        async with self._busy:
            if self._dismissal:
                self._dismissal.cancel()
            try:
                async with asyncio.timeout(_PATIENCE_SECONDS):
                    costs = await self._ask(f"[{','.join(billables)}]\n".encode())
            except (OSError, RuntimeError, msgspec.DecodeError) as error:  # RuntimeError: uvloop on a closed pipe.
                self._dismiss()
                raise Refusal("prices-unavailable", "Prices could not be read. The Host's log says why.") from error
            except asyncio.CancelledError:
                self._dismiss()  # Its late answer would be taken for the next question's.
                raise
            self._dismissal = asyncio.get_running_loop().call_later(_LINGER_SECONDS, self._dismiss)
            return costs

    async def close(self) -> None:
        if child := self._child:
            self._dismiss()
            await child.wait()

    async def _ask(self, line: bytes) -> list[float | None]:
        if self._child is None or self._child.returncode is not None:
            self._child = await asyncio.create_subprocess_exec(
                # -P: the folder that the Host was started in may be one that a Bot can write to.
                *(sys.executable, "-P", "-m", "botharness.agent.usage.price_list"),
                stdin=asyncio.subprocess.PIPE,
                stdout=asyncio.subprocess.PIPE,
                start_new_session=True,  # Ctrl-C is for the Host, which then dismisses it.
            )
        assert self._child.stdin
        assert self._child.stdout
        self._child.stdin.write(line)
        return msgspec.json.decode(await self._child.stdout.readline(), type=list[float | None])

    def _dismiss(self) -> None:
        child, self._child = self._child, None
        if child:
            with suppress(ProcessLookupError):
                child.kill()
