"""What the benchmarks share: timing, memory, filling a Profile and printing a table. All times are in seconds.

A Host comes from `tests.hosts.HostProcess` (a real `botharness serve`) or `botharness.testing.running_host` (a thread).
"""

import asyncio
import math
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from botharness.app.host import MIGRATIONS
from botharness.core.clock import SystemClock
from botharness.core.database import Database
from botharness.core.events import Events
from botharness.testing import sleep, wait_for

MIB = 2**20
#: Between timed Turns, so that each one finds the Host idle.
PAUSE_SECONDS = 0.25


class Times(list):
    @property
    def median(self):
        return statistics.median(self)

    @property
    def p95(self):
        return sorted(self)[math.ceil(len(self) * 0.95) - 1]


def seconds(action):
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def timed(action, times, *, before=lambda: None):
    """Runs `action` so many times. `before` runs ahead of each, off the clock."""
    taken = Times()
    for _ in range(times):
        before()
        taken.append(seconds(action))
    return taken


def reply_seconds(host, channel_id, body="What is on my list today?", **arguments):
    """From the start of `channelSend` until a Bot's committed message arrives on the stream."""
    with host.stream(channelId=channel_id) as events:
        started = time.perf_counter()
        host.call("channelSend", channelId=channel_id, body=body, **arguments)
        next(data for name, data in events if name == "channel/message" and data["message"]["author"]["kind"] == "bot")
        return time.perf_counter() - started


def tool_seconds(chat, model, calls):
    """From the model's answer of `calls` until the request that carries their results; and those results."""
    marks = []
    model.play(
        lambda _: marks.append(time.perf_counter()) or calls,
        lambda request: marks.extend([time.perf_counter(), request.results]) or sleep(),
    )
    chat.say("Go on.")
    wait_for(lambda: len(marks) == 3, seconds=120)
    chat.wait_until_idle()
    asked, answered, results = marks
    return answered - asked, results


def process_tree(pid):
    root = psutil.Process(pid)
    return [root, *root.children(recursive=True)]


def mebibytes(pid):
    """The resident size of a process and all its descendants."""
    total = 0
    for process in process_tree(pid):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / MIB


class Watched(NamedTuple):
    result: Any
    seconds: float
    slowest_probe: float
    added_mebibytes: float


def watched(work, *, probe=lambda: None, pid=None):
    """Does `work`, and every 20 ms meanwhile times `probe` and reads the memory of `pid`, if one is given."""

    def memory():
        return mebibytes(pid) if pid else 0

    before = peak = memory()
    started, slowest = time.perf_counter(), 0
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(work)
        while not wait([answer], 0.02).done:
            slowest, peak = max(slowest, seconds(probe)), max(peak, memory())
    return Watched(answer.result(), time.perf_counter() - started, slowest, peak - before)


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory() as folder:
        yield Path(folder).resolve()


def write_offline(home, jobs, *, clock=None):
    """Commits each `job(tx)` to the database of a Profile whose Host is stopped."""

    async def write():
        db = Database(home / "botharness.db", Events(), clock or SystemClock())
        await db.open(MIGRATIONS)
        try:
            for job in jobs:
                await db.write(job)
        finally:
            await db.close()

    asyncio.run(write())


def figure(value, unit=""):
    """Three significant digits, or a whole number from 100 up."""
    digits = 0 if abs(value) >= 100 or isinstance(value, int) else 1 if abs(value) >= 10 else 2
    return f"{value:,.{digits}f} {unit}".strip()


def ms(seconds):
    return figure(seconds * 1000, "ms")


def table(header, rows):
    """Prints each row as it comes, so that a long run shows progress."""
    print(f"| {' | '.join(header)} |\n{'|---' * len(header)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
