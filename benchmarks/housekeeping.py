"""How long a reply is held up while the Host deletes, purges, backs up or indexes something else.

uv run python -m benchmarks.housekeeping [--size large] [--cache FOLDER] [--only PATTERN ...]
"""

import argparse
import gc
import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor, wait
from fnmatch import fnmatchcase
from pathlib import Path

from benchmarks import kit
from benchmarks.kit import Times, figure, ms, reply_seconds
from benchmarks.width import seed
from benchmarks.width.stage import wait_until_quiet
from botharness.testing import Chat, ScriptedModel, call, text, wait_for
from tests.hosts import HostProcess

NOTES, PAUSE_SECONDS, PATIENCE = 20_000, 0.05, 1800


def answer(request):
    if "Look it up." in request.input:
        return call("recall", query="fact 77")
    return text("Two reviews and the release notes.")


def chores(host):
    """Each is a title and its work. What comes before a `yield` is off the clock."""
    ((atlas,),) = host.query("SELECT slug FROM bots WHERE display_name = 'Atlas'")
    ((group,),) = host.query("SELECT id FROM channels WHERE name = 'Everyone'")
    dm = f"dm-{atlas}"

    def confirmed(method, **arguments):
        token = host.call(f"{method}Preview", **arguments)["token"]
        host.call(f"{method}Confirm", token=token, **arguments)

    def back_up():
        host.call("backupExport")
        while not host.call("backupStatus")["job"].get("summary"):
            time.sleep(0.2)
        host.call("backupDiscard")

    def purge(channel_id, revision):
        sql = "SELECT id FROM placements JOIN source_events ON seq = event_seq WHERE channel_id = ? AND revision = ?"
        confirmed("channelPurge", channelId=channel_id, messageIds=host.query(sql, channel_id, revision)[0])

    def index_notes():
        reader.say("Look it up.")
        wait_for(reader.replies, seconds=PATIENCE)

    yield "Nothing", lambda: time.sleep(3)
    empty = Chat(host, "Empty").slug
    yield "Deleting an empty Bot", lambda: confirmed("deletion", slug=empty)
    yield "A backup", back_up
    reader = Chat(host, "Reader")
    for number in range(NOTES):
        (folder := reader.memory / f"topic{number // 200}").mkdir(exist_ok=True)
        (folder / f"note{number}.md").write_text(f"Fact {number} is worth keeping.\n" * 10)
    os.sync()
    yield f"Indexing {NOTES:,} new notes, for `recall`", index_notes
    yield "`memoryChanges` on those notes", lambda: host.call("memoryChanges", slug=reader.slug)
    yield "`memoryChanges` again", lambda: host.call("memoryChanges", slug=reader.slug)
    ((latest,),) = host.query("SELECT revision FROM channels WHERE id = ?", dm)
    yield "Purging the busiest Bot's last message", lambda: purge(dm, latest)
    yield "Purging a message of half a year ago", lambda: purge(dm, latest // 2)
    yield "Deleting the busiest Group", lambda: confirmed("channelDeletion", channelId=group)
    yield "Deleting the busiest Bot", lambda: confirmed("deletion", slug=atlas)


def replies_during(work, chat):
    times = Times()
    with ThreadPoolExecutor(1) as pool:
        done = pool.submit(kit.seconds, work)
        while not times or not wait([done], PAUSE_SECONDS).done:
            times.append(reply_seconds(chat.host, chat.channel_id))
    return done.result(), times


def rows(host, model, only):
    usual = None
    for title, work in chores(host):
        if usual is None or any(fnmatchcase(title, pattern) for pattern in only):
            bystander = Chat(host, "Bystander")
            bystander.ask("Hello")
            seconds, times = replies_during(work, bystander)
            usual = usual or times.median
            model.requests.clear()
            yield title, figure(seconds, "s"), len(times), ms(times.median), ms(times.p95), ms(max(times) - usual)


def main(options, folder):
    gc.disable()  # This process is the client and the model, and its own pauses would count as the Host's.
    home = folder / "profile"
    subprocess.run(["cp", "-Rp", seed.seeded(options.cache or folder, options.size), home], check=True)
    os.sync()
    print(f"The database has {(home / 'botharness.db').stat().st_size / kit.MIB:,.0f} MiB.\n")
    with ScriptedModel(answer) as model, HostProcess(home, model.environment) as host:
        wait_until_quiet(host)
        header = ("During", "Which takes", "Replies", "Median", "95th percentile", "Longest delay")
        kit.table(header, rows(host, model, options.only))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", choices=seed.SIZES, default="medium", help="of the Profile (%(default)s)")
    parser.add_argument("--cache", type=Path, help="keep the seeded Profile here")
    parser.add_argument("--only", nargs="+", default=["*"], help="titles, such as 'Deleting*'")
    with kit.scratch() as temporary:
        main(parser.parse_args(), temporary)
