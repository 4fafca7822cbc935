"""Does one `Job`."""

import resource
import sys

import msgspec

from botharness.tools.accounts.calendar.ical import reading, writing
from botharness.tools.accounts.calendar.ical.protocol import MAX_SECONDS, REFUSED, Create, Expand, Job


def _do(job: Job) -> object:
    if isinstance(job, Expand):
        return reading.expand(job)
    return writing.create(job) if isinstance(job, Create) else writing.change(job)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))  # It holds even if the Host dies first.
    try:
        sys.stdout.buffer.write(msgspec.msgpack.encode(_do(msgspec.msgpack.decode(sys.stdin.buffer.read(), type=Job))))
    except writing.Refused as cause:
        sys.stdout.write(str(cause))
        sys.exit(REFUSED)
