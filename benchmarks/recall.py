"""Times `recall` on a long conversation, with the model loaded: `uv run python -m benchmarks.recall [MESSAGES]`.

The messages get random vectors, which take as long to compare as real ones.
"""

import random
import statistics
import sys
import time
from itertools import accumulate

import psutil

from benchmarks.kit import scratch, table, write_offline
from benchmarks.sharing import WORDS
from botharness.agent.recall.words import scope_word
from botharness.chat.messaging.records import HUMAN
from botharness.core.records import to_json
from botharness.testing import Chat, ScriptedModel, call, running_host, text, wait_for
from tests.hosts import HostProcess

QUERIES = 20
rng = random.Random(1)
#: Zipf's law, less the stop words at its head.
FREQUENCIES = list(accumulate(1 / rank for rank in range(30, len(WORDS) + 30)))


def sentence(length):
    return " ".join(rng.choices(WORDS, cum_weights=FREQUENCIES, k=length))


def fill(tx, channel_id, messages):
    bodies = to_json([sentence(20) for _ in range(messages)])
    values = {"bodies": bodies, "at": tx.now, "by": to_json(HUMAN), "dm": channel_id, "scope": scope_word(channel_id)}
    for sql in (
        "source_events (id, at, author, body) SELECT 'm' || key, :at, :by, value FROM json_each(:bodies)",
        "placements SELECT :dm, seq, seq, seq FROM source_events",
        "message_index (rowid, scope, words) SELECT seq, :scope, body FROM source_events",
        "message_vectors SELECT seq, :dm, 0, randomblob(384) FROM source_events",
    ):
        tx.execute(f"INSERT INTO {sql}", values)
    tx.execute("UPDATE channels SET revision = ?1, tally = ?1, last_seq = ?1", (messages,))


def cpu_seconds(host):
    process = psutil.Process(host.process.pid)
    return sum(sum(each.cpu_times()[:2]) for each in (process, *process.children()))


def measure(home, model, messages):
    with running_host(home, model.environment) as host:
        chat = Chat(host)
    channel_id, slug = chat.channel_id, chat.slug
    write_offline(home, [lambda tx: fill(tx, channel_id, messages)])
    for name, setting in (("By words", "words"), ("By words and meaning", "")):
        with HostProcess(home, model.environment | {"BOTHARNESS_RECALL": setting}) as host:

            def turn():
                model.play(call("recall", query=sentence(5)), text(f"Done {len(model.requests)}"))
                started, used = time.perf_counter(), cpu_seconds(host)
                host.call("channelSend", channelId=channel_id, body="Go")
                wait_for(lambda: host.call("get", slug=slug)["bot"]["aggregateState"] == "idle", seconds=60)
                assert model.requests[-1].results[-1].startswith('{"recalled"')
                return time.perf_counter() - started, cpu_seconds(host) - used

            turn()
            if not setting:
                wait_for(lambda: host.call("recallStatus")["phase"] == "ready", seconds=900)
            times = zip(*(turn() for _ in range(QUERIES)), strict=True)
            yield name, *(f"{statistics.median(each) * 1000:.0f}" for each in times)


if __name__ == "__main__":
    with scratch() as home, ScriptedModel() as model:
        rows = measure(home, model, int(sys.argv[1]) if sys.argv[1:] else 100_000)
        table(["A Turn with one search", "Median, ms", "Of CPU, ms"], rows)
