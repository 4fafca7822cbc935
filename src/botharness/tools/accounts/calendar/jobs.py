"""Has the child process in `ical` do a job."""

from typing import TypeVar

import msgspec

from botharness.core.errors import InvalidInput, Refusal
from botharness.core.one_shot import run_module
from botharness.tools.accounts.calendar import ical
from botharness.tools.accounts.calendar.ical.protocol import MAX_SECONDS, REFUSED, Job

T = TypeVar("T")


async def do(job: Job, result: type[T]) -> T:
    try:
        status, output = await run_module(ical.__name__, content=msgspec.msgpack.encode(job), seconds=MAX_SECONDS)
    except TimeoutError as error:
        raise Refusal("too-large", f"The calendar took over {MAX_SECONDS} seconds to read.") from error
    if status == REFUSED:
        raise InvalidInput(output.decode())
    if status:
        raise Refusal("calendar-failed", "The calendar's data is damaged, or too large to read.")
    return msgspec.msgpack.decode(output, type=result)
