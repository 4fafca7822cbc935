"""Runs one of the actions below many times, and sends each run SIGKILL at a seeded line of it.

    python -m tests.data.dying export|restore|purge|delete|import FOLDER RUNS

Run n works in FOLDER/n, which starts as a copy of FOLDER/seed. Each is a fork, to spare it the imports.
"""

import os
import random
import shutil
import signal
import sys
import threading
from pathlib import Path

from botharness.testing import running_host
from tests.data.lived_in import back_up, bring_back

WATCHED = {
    "export": ("backup/export.py", "backup/staging.py"),
    "restore": ("backup/restore.py", "backup/staging.py", "backup/suspension.py"),
    "purge": ("deletion/eraser.py", "deletion/purger.py", "deletion/logs.py", "recall/owner.py"),
    "delete": ("deletion/eraser.py", "deletion/deleting.py", "identity/closer.py"),
    "import": ("importers/service.py", "sharing/arrivals.py", "sharing/first_commit.py", "identity/registry.py"),
}


def run(action, folder, fatal_line):
    """Returns how many different lines it came through."""
    lines, armed = set(), threading.Event()

    def trace(frame, event, _):
        if not frame.f_code.co_filename.endswith(WATCHED[action]):
            return None
        if event == "line" and armed.is_set():
            lines.add((frame.f_code.co_filename, frame.f_lineno))
            if len(lines) == fatal_line:
                os.kill(os.getpid(), signal.SIGKILL)
        return trace

    threading.settrace(trace)
    sys.settrace(trace)
    if action == "purge":
        with running_host(folder / "profile", {}) as host:
            (channel,) = host.call("channels")["channels"]
            token = host.call("channelPurgePreview", channelId=channel["id"])["token"]
            armed.set()
            host.call("channelPurgeConfirm", channelId=channel["id"], token=token)
    elif action == "delete":
        with running_host(folder / "profile", {}) as host:
            (bot,) = host.call("list")["bots"]
            token = host.call("deletionPreview", slug=bot["slug"])["token"]
            armed.set()
            host.call("deletionConfirm", slug=bot["slug"], token=token, eraseMemory=True)
    elif action == "import":
        with running_host(folder / "profile", {}) as host:
            armed.set()
            host.call("importAgent", peer="nanobot", folder=str(folder / "nanobot"), agent="main")
    elif action == "export":
        armed.set()
        back_up(folder / "profile", folder / "all.botharness-backup")
    else:
        armed.set()
        bring_back(folder / "all.botharness-backup", folder / "twin")
    return len(lines)


def in_a_fork(action, root, name, fatal_line):
    shutil.copytree(root / "seed", root / name, symlinks=True)
    if not (pid := os.fork()):
        os._exit(run(action, root / name, fatal_line))
    return os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])


if __name__ == "__main__":
    action, root, runs = sys.argv[1], Path(sys.argv[2]), int(sys.argv[3])
    total, seeded = in_a_fork(action, root, "whole", None), random.Random(action)
    assert 30 < total < 255, total
    for n in range(runs):  # One in each stretch, and the last line of all.
        line = total if n == runs - 1 else seeded.randint(n * total // (runs - 1) + 1, (n + 1) * total // (runs - 1))
        assert in_a_fork(action, root, str(n), line) == -signal.SIGKILL
