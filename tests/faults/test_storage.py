"""A database that is damaged or taken away, and a disk that is full or read-only, as the person meets them."""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, send, wait_for
from tests.hosts import COMMAND, bare_environment

DAMAGE = {
    "header": lambda content: b"not a database!!" + content[16:],
    "middle": lambda content: content[:8192] + random.Random(1).randbytes(40_000) + content[48_192:],
    "truncated": lambda content: content[: len(content) // 2 + 100],
    "emptied": lambda content: b"",
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_a_damaged_database_explains_itself_and_is_not_written_to(host, chat, home, kind):
    chat.ask("hello")
    host.stop()
    database = home / "botharness.db"
    damaged = DAMAGE[kind](database.read_bytes())
    database.write_bytes(damaged)
    host.start()

    recovery = wait_for(lambda: host.call("hostStatus").get("recovery"))
    assert str(database) in recovery["reason"]
    assert "backup" in recovery["advice"]
    assert host.http("GET", "/healthz").status == 503
    for attempt in (lambda: chat.say("lost?"), lambda: host.call("openBot"), lambda: Chat(host), chat.messages):
        with pytest.raises(Refusal, match="recovery mode") as refused:
            attempt()
        assert refused.value.code == "storage-unavailable"
    host.stop()
    assert database.read_bytes() == damaged
    assert os.listdir(home / "bots") == [chat.slug]  # noqa: PTH208


def test_damage_under_a_running_host_stops_all_writing_and_a_copy_carries_on(host, chat, model, home, tmp_path):
    gate, database = Gate(), home / "botharness.db"
    model.script = lambda _: gate + send("Answer")
    chat.say("question")
    wait_for(lambda: model.requests)
    host.stop()
    sound = database.read_bytes()
    host.start()
    wait_for(lambda: len(model.requests) == 2)

    sql = "SELECT (rootpage - 1) * page_size FROM sqlite_schema, pragma_page_size WHERE tbl_name = 'approval_rules'"
    # From another process: closing the file in this one would drop the Host's locks on it.
    wipe = (
        f"import os; [os.pwrite(os.open({str(database)!r}, os.O_RDWR), bytes(99), at) for (at,) in {host.query(sql)}]"
    )
    subprocess.run([sys.executable, "-c", wipe], check=True)
    with host.stream(channelId=chat.channel_id) as events:
        with pytest.raises(Refusal, match="recovery mode"):
            host.call("toolApprovalRules", slug=chat.slug)
        assert [name for name, _ in events if name == "channel/message"] == []
    gate.open()
    with pytest.raises(Refusal, match="recovery mode"):
        chat.say("lost?")
    assert host.http("GET", "/healthz").status == 503

    host.stop()
    for file in home.glob("botharness.db*"):
        file.rename(tmp_path / file.name)
    database.write_bytes(sound)
    host.start()
    chat.wait_for_reply("Answer")


@pytest.mark.parametrize("name", ["botharness.db", "botharness.db-wal"])
def test_nothing_is_acknowledged_into_a_file_that_was_taken_away(host, chat, home, tmp_path, name):
    chat.ask("kept")
    (home / name).rename(tmp_path / name)
    with pytest.raises(Refusal, match=f"{name} was moved or deleted"):
        chat.say("lost?")
    host.stop()
    if name == "botharness.db":
        (tmp_path / name).rename(home / name)
    host.start()
    assert [message["body"] for message in chat.messages("human")] == ["kept"]


def with_mounts(mounts, *command):
    """The mounts are this one command's own."""
    if not shutil.which("bwrap"):
        pytest.skip("needs bubblewrap")
    command = ["bwrap", "--die-with-parent", "--dev-bind", "/", "/", *mounts, *command]
    root = Path(__file__).parents[2]
    return subprocess.run(command, cwd=root, env=bare_environment(), capture_output=True, text=True, timeout=90)


def test_a_full_disk_refuses_what_does_not_fit_and_all_goes_on_when_there_is_room(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    (upload := tmp_path / "sales.csv").write_text("Lyon,30\n" * 10_000)
    mounts = ["--size", str(16 * 2**20), "--tmpfs", disk]
    done = with_mounts(mounts, sys.executable, "-m", "tests.faults.small_disk", disk, upload)
    assert done.returncode == 0, done.stderr


def test_a_command_that_fills_the_disk_is_ended_and_stop_needs_no_room(tmp_path):
    (disk := tmp_path / "disk").mkdir()
    mounts = ["--size", str(64 * 2**20), "--tmpfs", disk]
    done = with_mounts(mounts, sys.executable, "-m", "tests.faults.runaway_command", disk)
    assert done.returncode == 0, done.stderr


def test_a_read_only_profile_is_refused_with_the_cause_and_can_still_be_backed_up(host, chat, home, tmp_path):
    chat.ask("kept")
    host.stop()
    mounts, file = ["--ro-bind", home, home], tmp_path / "rescued.botharness-backup"
    served = with_mounts(mounts, *COMMAND, "serve", "--home", home, "--port", "0")
    assert (served.returncode, "Read-only file system. Make it writable" in served.stderr) == (1, True)
    exported = with_mounts(mounts, *COMMAND, "backup", "export", file, "--home", home)
    assert exported.returncode == 0, exported.stderr
    assert "1 Bot" in exported.stdout
