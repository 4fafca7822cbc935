"""Asks a child process for prices. The table is nearly as big as the Host, so it is held only while in use."""

from collections.abc import Iterable

import msgspec

from botharness.core.child_program import ChildFailed, ChildProgram
from botharness.core.errors import Refusal
from botharness.core.services import Lifecycle

BATCH_SIZE = 500
_LINGER_SECONDS = 120
_PATIENCE_SECONDS = 30


class Pricer(Lifecycle):
    def __init__(self) -> None:
        self._child = ChildProgram(
            "botharness.agent.usage.price_list", list[float | None], idle_seconds=_LINGER_SECONDS
        )

    async def dollars(self, billables: Iterable[str]) -> list[float | None]:
        """The cost of each encoded `Billable`. None where the price is unknown."""
        try:
            return await self._child.ask([msgspec.Raw(each) for each in billables], seconds=_PATIENCE_SECONDS)
        except ChildFailed as error:
            raise Refusal("prices-unavailable", "Prices could not be read ({cause}).", cause=error) from error

    async def close(self) -> None:
        await self._child.close()
