"""Times sharing and importing, through the command line: `uv run python -m benchmarks.sharing [MESSAGES]`."""

import random
import subprocess
import sys
from functools import partial

import pygit2

from benchmarks.kit import (
    scratch,
    table,
    watched,
    write_offline,
)
from botharness.chat.messaging import sending
from botharness.chat.messaging.records import SYSTEM
from botharness.testing import Chat, running_host
from tests.hosts import HostProcess

rng = random.Random(1)
WORDS = ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=rng.randint(2, 9))) for _ in range(20_000)]
NOTES, COMMITS = 5000, 500


def phrase(count):
    return " ".join(rng.choices(WORDS, k=count))


def fill_channel(home, channel_id, count):
    def batch(tx):
        for _ in range(1000):
            sending.send(tx, SYSTEM, channel_id, phrase(rng.randint(3, 40)))

    write_offline(home, [batch] * (count // 1000))


def fill_memory(memory):
    git, author = pygit2.Repository(memory), pygit2.Signature("Bot", "bot@example.invalid")
    for number in range(NOTES):
        path = f"memory/{number // 100}/{number}.md"
        (memory / path).parent.mkdir(parents=True, exist_ok=True)
        (memory / path).write_text(phrase(600))
        git.index.add(path)
        if (number + 1) % (NOTES // COMMITS) == 0:
            git.create_commit("HEAD", author, author, "Notes", git.index.write_tree(), [git.head.target])
    git.index.write()


def measure(folder, messages):
    home = folder / "profile"
    command = [sys.executable, "-m", "botharness", "--home", home]
    with running_host(home, {}) as host:
        small, large = Chat(host, "Small", persona="Brief."), Chat(host, "Large")
    fill_memory(large.memory)
    fill_channel(home, small.channel_id, messages)
    procedures = {
        "Export a new Bot": ["share", "export", "Small", "small.zip", "--yes"],
        "Import it": ["share", "import", "small.zip"],
        f"Export {NOTES:,} files of 4 kB": ["share", "export", "Large", "files.zip", "--all", "--yes"],
        f"The same with {COMMITS} commits": ["share", "export", "Large", "large.zip", "--history", "--yes"],
        "Import that": ["share", "import", "large.zip"],
        "Import those files from OpenClaw": ["import", "openclaw", large.memory, "--yes"],
        f"{messages:,} messages as NDJSON": ["share", "channel", small.channel_id, "all.ndjson"],
        f"{messages:,} messages as Markdown": ["share", "channel", small.channel_id, "all.md"],
    }
    with HostProcess(home, {}) as host:
        for name, arguments in procedures.items():
            run = partial(subprocess.run, [*command, *arguments], cwd=folder, stdout=subprocess.DEVNULL, check=True)
            procedure = watched(run, probe=lambda: host.call("get", slug=small.slug), pid=host.process.pid)
            yield (
                name,
                f"{procedure.seconds:.1f}",
                f"{procedure.added_mebibytes:.0f}",
                f"{procedure.slowest_probe * 1000:.0f}",
            )


if __name__ == "__main__":
    with scratch() as folder:
        rows = measure(folder, int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
        table(["Procedure", "Seconds", "Host's added memory, MiB", "Slowest other call, ms"], rows)
