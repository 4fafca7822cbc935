"""`botharness serve` with one more bridge method, which tells what the Host has spent since it was last asked.

SQLite's steps and the loop's own CPU time hardly change with the machine's load. `COMMIT_SECONDS` slows each commit.
"""

import asyncio
import os
import time

import apsw

from botharness.app.host import METHODS
from botharness.cli import main
from botharness.core.method import method

_STEPS_PER_COUNT = 2000
_TICK_SECONDS = 0.004
spent = {"steps": 0, "stall": 0.0, "stall_cpu": 0.0}
state = {"cpu": None}


def count_steps():
    spent["steps"] += _STEPS_PER_COUNT
    return False


def tick(wall, cpu):
    now, used = time.perf_counter(), time.thread_time()
    spent["stall"], spent["stall_cpu"] = max(spent["stall"], now - wall), max(spent["stall_cpu"], used - cpu)
    state["tick"] = asyncio.get_running_loop().call_later(_TICK_SECONDS, tick, now + _TICK_SECONDS, used)
    state["since"] = now + _TICK_SECONDS, used


@method
def probe() -> dict[str, float]:
    if "tick" in state:
        state["tick"].cancel()
    tick(*state.get("since", (time.perf_counter(), time.thread_time())))
    before, state["cpu"] = state["cpu"], time.process_time()
    answer = spent | {"cpu": state["cpu"] - (before or 0)}
    spent.update(dict.fromkeys(spent, 0))
    return answer


def watch(connection):
    connection.set_progress_handler(count_steps, _STEPS_PER_COUNT)
    if seconds := float(os.environ.get("COMMIT_SECONDS", 0)):
        connection.set_commit_hook(lambda: bool(time.sleep(seconds)))


if __name__ == "__main__":
    METHODS.imported[probe.name] = probe
    apsw.connection_hooks.append(watch)
    main()
