"""What a month of chat costs in input tokens: 60 bursts of 10 messages, 12 hours apart, on a window of a million.

The model is scripted, and counts a token for every four bytes of tools and messages. What a request shares with the
start of an earlier one in its burst is a cache read, at 0.1; the rest is a write, at 1.25. libfaketime moves each
contestant's time of day, and not its monotonic clock. So work on a timer, such as nanobot's Dream, is mostly left out
of a peer's bill. What a contestant asks during a pause is a chore, and leaves nothing in the cache for the next burst.
"""

import argparse
import asyncio
import json
import re
import sys
from collections import Counter
from pathlib import Path

import uvloop
from aiohttp import web

from benchmarks.kit import scratch
from benchmarks.race import isolation
from benchmarks.race.botharness import BotHarness
from benchmarks.race.contestant import free_port
from benchmarks.race.hermes import Hermes
from benchmarks.race.model import Model, Request, question
from benchmarks.race.nanobot import Nanobot


class IdlingNanobot(Nanobot):
    """It looks for idle conversations to compact once a minute, by the monotonic clock, and would miss our pauses."""

    def settings(self, model_url):
        settings = super().settings(model_url)
        settings["agents"]["defaults"]["idleCompactCheckIntervalSeconds"] = 0
        return settings


CONTESTANTS = {"botharness": BotHarness, "nanobot": IdlingNanobot, "hermes": Hermes}
MESSAGES, HOURS_APART, WINDOW = 10, 12, 1_000_000
READ, WRITE = 0.1, 1.25
#: Of an answer, and of the reply to a chore, such as a summary: a request without tools, or in a pause.
ANSWER_CHARACTERS, CHORE_CHARACTERS = 1400, 4000
#: libfaketime reads its file again within two seconds, and nanobot takes up to one more to see that it is idle.
SETTLE_SECONDS = 3.5


class BillingModel(Model):
    def __init__(self):
        super().__init__()
        self.totals = Counter()
        self.cache = set()
        self.is_pause = False

    async def pause(self):
        """The clocks jump, so what is asked here stands for a request soon after one burst, hours before the next."""
        self.cache.clear()
        self.is_pause = True
        await asyncio.sleep(SETTLE_SECONDS)
        self.is_pause = False
        self.cache.clear()

    async def _decide(self, http):
        raw = await http.read()
        body, prefix, tokens = json.loads(raw), 0, 0
        for part in (json.dumps(each) for each in (body.get("tools", []), *body["messages"])):
            prefix, size = hash((prefix, part)), len(part) / 4
            self.totals["read" if prefix in self.cache else "written"] += size
            self.cache.add(prefix)
            tokens += size
        self.totals["requests"] += 1
        number = max(map(int, re.findall(rb"Question (\d+):", raw)), default=0)
        length = ANSWER_CHARACTERS if body.get("tools") and not self.is_pause else CHORE_CHARACTERS
        said = (f"Answer {number}: " + "two reviews and the release notes, " * length)[:length]
        return Request(stream=bool(body.get("stream"))), int(tokens), said


async def live_through(contestant, bursts, folder, library):
    model, port, offset = BillingModel(), free_port(), folder / "offset"
    runner = web.AppRunner(model.app(), access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", port).start()
    offset.write_text("+0h")
    clock = {
        "LD_PRELOAD": library,
        "FAKETIME_TIMESTAMP_FILE": offset,
        "FAKETIME_CACHE_DURATION": 1,
        "FAKETIME_DONT_FAKE_MONOTONIC": 1,
        "FAKETIME_FORCE_MONOTONIC_FIX": 0,
    }
    contestant.context_tokens = WINDOW
    contestant.move_in(folder / "home", f"http://127.0.0.1:{port}", extra_variables=clock)
    try:
        async with contestant.running():
            conversation = await contestant.new_conversation()
            for burst in range(bursts):
                offset.write_text(f"+{burst * HOURS_APART}h")
                await model.pause()
                for number in range(burst * MESSAGES + 1, (burst + 1) * MESSAGES + 1):
                    said = "".join([text async for text in contestant.turn(conversation, question(number))])
                    assert f"Answer {number}:" in said, said
    finally:
        await runner.cleanup()
    return model.totals


def main():
    parser = argparse.ArgumentParser(prog="python -m benchmarks.race.month", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="CONTESTANT", help=f"of {', '.join(CONTESTANTS)}; by default all")
    parser.add_argument("--cache", type=Path, default="~/.cache/botharness-race", help="for the peers' installs")
    parser.add_argument("--bursts", type=int, default=60)
    options = parser.parse_args()
    if unknown := set(options.names) - set(CONTESTANTS):
        parser.error(f"there is no contestant {unknown.pop()!r}.")
    if not (library := next(Path("/usr/lib").glob("*/faketime/libfaketimeMT.so.1"), None)):
        sys.exit("Install libfaketime first.")
    kinds = {name: CONTESTANTS[name] for name in options.names or CONTESTANTS}
    contestants = [kind(options.cache.expanduser() / name) if kind.is_peer else kind() for name, kind in kinds.items()]
    for contestant in contestants:
        contestant.install()
    if any(contestant.is_peer for contestant in contestants) and not isolation.is_offline():
        isolation.require_support()
        isolation.replace_with_offline([sys.executable, "-m", __spec__.name, *sys.argv[1:]])
    for contestant in contestants:
        with scratch() as folder:
            totals = uvloop.run(live_through(contestant, options.bursts, folder, library))
        bill = WRITE * totals["written"] + READ * totals["read"]
        requests = f"{totals['requests']} requests for {options.bursts * MESSAGES} messages"
        print(f"{contestant.name}: {bill / 1e6:.2f} M tokens in {requests}", flush=True)


if __name__ == "__main__":
    main()
