"""SIGKILL at any point of an export, a restore, a purge, a deletion or an import leaves it done or not done."""

import subprocess
import sys
from pathlib import Path

import pytest

from botharness.testing import Chat, send, wait_for
from tests.chat.attachments.support import upload
from tests.data.lived_in import back_up, bring_back, rows_by_table
from tests.hosts import HostThread, bare_environment
from tests.support import files_with, lay_out

MARKER = "7xK9wv42"
RUNS = 5


@pytest.fixture
def chat(tmp_path, model):
    with HostThread(tmp_path / "seed" / "profile", model.environment) as host:
        model.play(send(f"So Zq{MARKER} it is"))
        chat = Chat(host)
        chat.ask(f"Use Zq{MARKER}", attachments=[upload(host, "key.txt", MARKER.encode())])
    back_up(host.home, tmp_path / "seed" / "all.botharness-backup")
    return chat


def killed(action, root):
    command = [sys.executable, "-m", "tests.data.dying", action, root, str(RUNS)]
    subprocess.run(command, cwd=Path(__file__).parents[2], env=bare_environment(), check=True)
    return [root / str(n) for n in range(RUNS)]


def test_a_killed_export_leaves_the_profile_and_a_whole_backup(chat, tmp_path):
    before, earlier = rows_by_table(chat.host.home), (tmp_path / "seed" / "all.botharness-backup").read_bytes()
    replaced = set()
    for folder in killed("export", tmp_path):
        assert rows_by_table(folder / "profile") == before
        file = folder / "all.botharness-backup"
        replaced.add(is_new := file.read_bytes() != earlier)
        assert not is_new or bring_back(file, tmp_path / f"twin-{folder.name}").bots == ["Atlas"]
        back_up(folder / "profile", file)
        assert sorted(path.name for path in folder.iterdir()) == [file.name, "profile"]
    assert replaced == {True, False}


def test_a_killed_restore_leaves_a_whole_cold_profile_or_none(chat, tmp_path):
    made = set()
    for folder in killed("restore", tmp_path):
        made.add(exists := (folder / "twin").exists())
        if not exists:
            bring_back(folder / "all.botharness-backup", folder / "twin")
            assert not list(folder.glob(".*"))
        with HostThread(folder / "twin", {}) as chat.host:
            assert chat.host.call("get", slug=chat.slug)["bot"]["standing"] == "cold"
            assert not chat.messages()[0]["attachments"][0].get("missing")
    assert made == {True, False}


def test_a_killed_purge_did_nothing_or_is_finished_at_the_next_start(chat, model, tmp_path):
    outcomes = set()
    for folder in killed("purge", tmp_path):
        was_on_disk = bool(files_with(folder / "profile", MARKER))
        with HostThread(folder / "profile", model.environment) as chat.host:
            bodies = [each["body"] for each in chat.messages()]
            if is_purged := bodies == ["[purged]"] * 2:
                wait_for(lambda: files_with(chat.host.home, MARKER) == [])
            else:
                assert bodies == [f"Use Zq{MARKER}", f"So Zq{MARKER} it is"]
                assert not chat.messages()[0]["attachments"][0].get("missing")
            model.play(send("Alive"))
            assert chat.ask("Hello?") == ["Alive"]
            assert (MARKER in model.requests[-1].text) != is_purged
        rows_by_table(chat.host.home)
        outcomes.add((is_purged, was_on_disk))
    assert outcomes == {(False, True), (True, True), (True, False)}


def test_a_killed_deletion_left_the_bot_whole_or_is_finished_at_the_next_start(chat, tmp_path):
    outcomes = set()
    for folder in killed("delete", tmp_path):
        with HostThread(folder / "profile", {}) as chat.host:
            outcomes.add(stays := bool(chat.host.call("list")["bots"]))
            assert (chat.host.home / "bots" / chat.slug / "memory" / "SOUL.md").exists() == stays
            if stays:
                assert not chat.messages()[0]["attachments"][0].get("missing")
            else:
                wait_for(lambda: files_with(chat.host.home, MARKER) == [])
        rows_by_table(chat.host.home)
    assert outcomes == {True, False}


def test_a_killed_import_made_a_whole_bot_or_left_nothing(chat, tmp_path):
    lay_out(tmp_path / "seed" / "nanobot", {"config.json": "{}", "workspace/SOUL.md": "You keep bees."})
    outcomes = set()
    for folder in killed("import", tmp_path):
        with HostThread(folder / "profile", {}) as host:
            made = [bot["slug"] for bot in host.call("list")["bots"] if bot["slug"] != chat.slug]
            wait_for(lambda: not any(host.home.glob("tmp/*")))  # It is emptied beside the start.
            assert files_with(host.home, "You keep bees") == [f"bots/{slug}/memory/SOUL.md" for slug in made]
        outcomes.add(len(made))
    assert outcomes == {0, 1}
