"""Exports and restores a 1 GiB Profile: `uv run python -m benchmarks.backup`. It needs 4 GiB of free disk.

Each command is a process of its own. Added memory is its peak RSS, less that of the same on an empty Profile.
"""

import json
import random
import subprocess
import sys
from contextlib import closing

import apsw

from benchmarks.kit import MIB, figure, scratch, table, watched
from botharness.testing import Chat, running_host

FILES, LOG_ENTRIES, ATTACHMENTS = 20_000, 52_000, 7
#: A process inherits the peak RSS of the one that starts it, so a small one stands between.
PEAK_OF = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def fill(home, *, large):
    """A log of 250 MiB, a Memory of 20,000 notes, and attachments that do not compress."""
    seeded = random.Random(1)
    words = ["".join(seeded.choices("etaoinshrdlucmfwyp", k=seeded.randint(2, 9))) for _ in range(20_000)]
    with running_host(home, {}) as host:
        chat = Chat(host)
        host.call("pause", slug=chat.slug)
        chat.say("Some videos")
    if not large:
        return
    with closing(apsw.Connection(str(home / "botharness.db"))) as db, db:
        (session_id,) = db.execute("SELECT orchestrator_id FROM bots").fetchone()
        sql = "INSERT INTO session_events (session_id, at, kind, event) VALUES (?, '2020-01-01T00:00:00.000Z', ?, ?)"
        for _ in range(LOG_ENTRIES):
            text = " ".join(seeded.choices(words, k=750))
            db.execute(sql, (session_id, "Input", json.dumps({"type": "Input", "text": text})))
        db.execute(sql, (session_id, "Prompt", '{"type":"Prompt","system":"","tools":[]}'))
        db.execute(sql, (session_id, "TurnEnded", '{"type":"TurnEnded","outcome":"done"}'))
        for number in range(ATTACHMENTS):
            (folder := home / "attachments" / f"file{number}").mkdir(parents=True)
            (folder / "video").write_bytes(seeded.randbytes(100 * MIB))
            row = (
                "INSERT INTO attachments (id, name, mime, size, sha256, created_at) VALUES (?, 'video', '', ?, '', '')"
            )
            db.execute(row, (folder.name, 100 * MIB))
            db.execute("INSERT INTO event_files SELECT min(seq), ?, ? FROM source_events", (number, folder.name))
    for number in range(FILES):
        (folder := chat.memory / f"topic{number // 200}").mkdir(exist_ok=True)
        (folder / f"note{number}.md").write_text(" ".join(seeded.choices(words, k=600)))


def measure(*arguments):
    """Seconds, and peak RSS in MiB."""
    command = [sys.executable, "-c", PEAK_OF, sys.executable, "-m", "botharness", "backup", *arguments]
    run = watched(lambda: int(subprocess.check_output(command)))
    return run.seconds, run.result / (MIB if sys.platform == "darwin" else 1024)


def round_trip(folder, name):
    fill(folder / name, large=name == "large")
    file = folder / f"{name}.botharness-backup"
    exported = measure("export", file, "--home", folder / name)
    return exported, measure("restore", file, "--home", folder / f"{name}-twin")


def rows(empty, large):
    for command, (least, base), (seconds, peak) in zip(("export", "restore"), empty, large, strict=True):
        memory = (figure(each, "MiB") for each in (peak, peak - base, 100))
        yield f"`{command}`", figure(least, "s"), figure(seconds, "s"), *memory


def main(folder):
    empty, large = round_trip(folder, "empty"), round_trip(folder, "large")
    size = sum(path.stat().st_size for path in (folder / "large").rglob("*") if path.is_file())
    print(f"{size / MIB:,.0f} MiB, in a backup of {(folder / 'large.botharness-backup').stat().st_size / MIB:,.0f}.\n")
    table(["Command", "Empty Profile", "1 GiB", "Peak memory", "Added", "Target"], rows(empty, large))


if __name__ == "__main__":
    with scratch() as folder:
        main(folder)
