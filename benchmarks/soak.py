"""Runs one Host through many Turns of mixed work, and shows whether it grows: `uv run python -m benchmarks.soak`.

Exits with 1 if it gains over a tenth in memory after the first quarter, or keeps anything open.
"""

import argparse
import itertools
import re
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import psutil

from benchmarks.chaos.belongings import Belongings
from benchmarks.kit import MIB, figure, scratch, table
from botharness.testing import Chat, ScriptedModel, call, fail, send, sleep, text
from tests.hosts import HostProcess

BOTS, ROWS = 4, 8
#: Small, so that each Bot's Session is compacted every fifty Turns or so.
CONTEXT_TOKENS = 16_000
#: The kinds of request in each hundred.
MIX = {"chat": 72, "read": 8, "write": 4, "grep": 2, "recall": 3, "bash": 2, "job": 4, "fault": 1}
MIX |= {"edit": 2, "fetch": 1, "mail": 1}
#: Threads are pooled, and connections to the model kept alive, so a few more or fewer mean nothing.
SLACK = 4
#: Each Bot has a stock of sockets for its sandbox, which runs down and is refilled.
SPARE_HANDLES = 16 * BOTS


class Sample(NamedTuple):
    turns: int
    mebibytes: float
    handles: int
    threads: int
    children: int


class Script:
    def __init__(self, belongings):
        self.belongings = belongings
        self.compactions = 0
        self._failed = set()

    def __call__(self, request):
        if not request.tools:
            self.compactions += 1
            return text("They have been talking about the week's plans.")
        if request.is_assignment:
            if not request.results:
                return call("write", path="result.txt", content="Counted.")
            return call("report_to_orchestrator", state="completed", summary="Counted.")
        if 'kind="assignment-report"' in request.input:
            return send("Done.")
        if not (asked := re.search(r"Please (\w+), number (\d+)", request.input)):
            return sleep() if '"sessionId"' in "".join(request.results) else text("Done.")
        kind, number = asked[1], int(asked[2])
        if kind == "fault" and number not in self._failed:
            self._failed.add(number)
            return fail(500)
        return {
            "read": call("read", path="MEMORY.md"),
            "write": call("write", path=f"notes/{number % 20}.md", content=f"Note {number}"),
            "grep": call("grep", pattern="Note"),
            "recall": call("recall", query=f"number {number // 2}"),
            "bash": call("bash", command="wc -c MEMORY.md"),
            "job": call("create_assignment", purpose=f"Count to {number}") + send("On it."),
            "edit": call("write", path=str(self.belongings.folder / f"{number % 7}.md"), content=f"Draft {number}"),
            "fetch": self.belongings.call_for(f"fetch-{number}"),
            "mail": call("mail_search"),
        }.get(kind, text("Done."))


def talk(host, chat, numbers, until):
    """Asks and waits for the answer, on a stream that is dropped after every 20. Each request is at least one Turn."""
    kinds = [kind for kind, share in MIX.items() for _ in range(share)]
    while True:
        host.call("commandRun", slug=chat.slug, text="/status")
        with host.stream(channelId=chat.channel_id, scope="activity") as events:
            bodies = (data["message"]["body"] for name, data in events if name == "channel/message")
            for _ in range(20):
                if (number := next(numbers)) >= until:
                    return
                chat.say(f"Please {kinds[number * 37 % len(kinds)]}, number {number}. " + "Some more words. " * 10)
                assert "Done." in bodies, "The Host ended the stream."


def come_and_go(host, chats, over):
    """Readers that leave without reading, in the middle of a replay."""
    for chat in itertools.cycle(chats):
        with host.stream(channelId=chat.channel_id, scope="activity", after=0):
            pass
        if over.wait(0.5):
            return


def sample(host, chats):
    """At rest, so that what is counted is what was kept."""
    for chat in chats:
        chat.wait_until_idle()
    time.sleep(1)
    process = psutil.Process(host.process.pid)
    ((turns,),) = host.query("SELECT count(*) FROM session_events WHERE kind = 'TurnEnded'")
    memory = process.memory_info().rss / MIB
    return Sample(turns, memory, process.num_fds(), process.num_threads(), len(process.children(recursive=True)))


def soak(home, turns, script):
    """Yields a sample after each share of the Turns."""

    def answer(request):
        model.requests.clear()
        return script(request)

    with ScriptedModel(answer) as model:
        environment = (
            model.environment | script.belongings.environment | {"BOTHARNESS_CONTEXT_TOKENS": str(CONTEXT_TOKENS)}
        )
        with HostProcess(home, environment) as host, ThreadPoolExecutor(BOTS + 1) as pool:
            chats, numbers = [Chat(host, f"Bot {number}") for number in range(BOTS)], itertools.count()
            host.call("assignmentLimitSet", limit=BOTS)
            for chat in chats:
                script.belongings.give_to(chat)
            for row in range(1, ROWS + 1):
                over = threading.Event()
                visitors = pool.submit(come_and_go, host, chats, over)
                try:
                    for talker in [pool.submit(talk, host, chat, numbers, turns * row // ROWS) for chat in chats]:
                        talker.result()
                finally:
                    over.set()
                visitors.result()
                yield sample(host, chats)
            assert not host.query("SELECT 1 FROM sessions WHERE failure NOT NULL"), "A Turn failed."


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--turns", type=int, default=100_000)
    samples, started = [], time.monotonic()

    def rows(home, script):
        for each in soak(home, parser.parse_args().turns, script):
            samples.append(each)
            yield map(
                figure, (*each, (home / "botharness.db").stat().st_size // MIB, round(time.monotonic() - started))
            )

    with scratch() as folder, Belongings(folder / "granted") as belongings:
        script = Script(belongings)
        header = ("Turns", "Memory, MiB", "File handles", "Threads", "Child processes", "Database, MiB", "Seconds")
        table(header, rows(folder / "profile", script))
    print(f"\n{script.compactions:,} compactions.")
    warm, last = samples[ROWS // 4 - 1], samples[-1]
    kept = max(last.handles - warm.handles - SPARE_HANDLES, last.threads - warm.threads, last.children - warm.children)
    if last.mebibytes > 1.1 * warm.mebibytes or kept > SLACK:
        sys.exit("The Host grew.")


if __name__ == "__main__":
    main()
