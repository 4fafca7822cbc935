"""What undo adds to a whole Turn in a Git repository of 50,000 files: `uv run python -m benchmarks.undo`.

A Turn is timed from the message to the reply, alternately as it is and with the recorder switched off. CPU time is
this process's, which holds the Host, until the Bot is idle.
"""

import subprocess
import time
from functools import partial
from itertools import count
from statistics import median
from unittest.mock import patch

from benchmarks.files import FILES, write_tree
from benchmarks.kit import PAUSE_SECONDS, ms, reply_seconds, scratch, table
from botharness.agent.undo.recorder import Recorder
from botharness.testing import Chat, ScriptedModel, call, send
from tests.hosts import HostThread

RUNS = 9


def turns(root):
    """Each kind of Turn: its calls, which differ with each number, how many changes it makes, and its target."""
    folder = root / "package7" / "module140"

    def bash(command):
        return call("bash", command=command, workdir=str(folder))

    def write(number):
        return call("write", path=str(folder / f"new{number}.py"), content="pass\n")

    def append(number):
        return bash(f"echo {number} | tee -a file700[012].py")

    return {
        "Reads a file": (lambda _: [call("read", path=str(folder / "file7000.py"))], 0, "Nothing"),
        "Runs a command that writes nothing": (lambda _: [bash("ls")], 0, "Nothing"),
        "Writes a file": (lambda number: [write(number)], 1, "150 ms"),
        "Runs a command that changes 3 files": (lambda number: [append(number)], 1, "150 ms"),
        "Does all four": (
            lambda number: [call("read", path=str(folder / "file7000.py")), bash("ls"), write(number), append(number)],
            1,
            "150 ms",
        ),
        "Changes 3 files and commits them": (
            lambda number: [bash(f"echo {number} | tee -a file700[012].py; git commit -qam {number}")],
            1,
            "150 ms",
        ),
    }


def turn_seconds(chat, model, calls, *, is_recorded=True):
    """Its wall time and its CPU time."""
    time.sleep(PAUSE_SECONDS)
    model.play(*calls, send("Done."))
    used = time.process_time()
    with patch.object(Recorder, "_folders", Recorder._folders if is_recorded else lambda *_: []):
        taken = reply_seconds(chat.host, chat.channel_id)
        chat.wait_until_idle()
    return taken, time.process_time() - used


def measure(host, model, root):
    chat, numbers = Chat(host), count()
    chat.grant(root)
    turn, look = partial(turn_seconds, chat, model), [call("bash", command="true", workdir=str(root))]

    def row(name, recorded, plain, target):
        (wall, cpu), (plain_wall, plain_cpu) = (map(median, zip(*turns, strict=True)) for turns in (recorded, plain))
        return name, ms(wall), ms(plain_wall), ms(wall - plain_wall), ms(cpu - plain_cpu), target

    def changes():
        return len(host.call("folderChanges", slug=chat.slug)["changes"])

    def first_command(name):
        turn(look, is_recorded=False)  # The sandbox has a first time of its own.
        return row(name, [turn(look)], [turn(look, is_recorded=False)], "")

    yield first_command("Runs the first command, and so copies the folder")
    for name, (calls, changes_each, target) in turns(root).items():
        recorded, plain, before = [], [], changes()
        for _ in range(RUNS):
            recorded.append(turn(calls(next(numbers))))
            plain.append(turn(calls(next(numbers)), is_recorded=False))
        assert changes() - before == RUNS * changes_each, name
        yield row(name, recorded, plain, target)
    host.restart()
    yield first_command("Runs the first command after a restart")


if __name__ == "__main__":
    with scratch() as folder, ScriptedModel() as model:
        write_tree(root := folder / "repository")
        git = ["git", "-c", "user.name=Human", "-c", "user.email=human@example.invalid", "-c", "gc.auto=0"]
        for arguments in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"], ["gc", "-q"]):
            subprocess.run([*git, *arguments], cwd=root, check=True)
        environment = model.environment | {"BOTHARNESS_CONTEXT_TOKENS": "1000000"}
        with HostThread(folder / "profile", environment) as host:
            header = [f"A Turn among {FILES:,} files that", "With undo", "Without", "Added", "CPU added", "Target"]
            table(header, measure(host, model, root))
