import os
import random
import shutil
import subprocess
import sys

import pygit2
import pytest

from botharness.agent.memory import checkpoint_store
from botharness.core.errors import Refusal
from botharness.testing import Gate, call, send, wait_for
from tests.agent.memory.support import commit, git, history, restore, state_of, store_of
from tests.support import lay_out


def test_a_checkpoint_follows_the_bots_work_and_stages_nothing(chat, model):
    history(chat)
    index = (chat.memory / ".git/index").read_bytes()
    model.play(call("write", path="note.md", content="x"), send("Done"))
    chat.ask("go")
    wait_for(lambda: git(store_of(chat), "show", "refs/botharness/recovery/2:note.md", check=False) == "x")
    assert (history(chat)[0]["origin"], history(chat)[0]["changed"]) == ("agent-session", ["note.md"])
    assert git(chat.memory, "status", "--porcelain") == "?? note.md"
    assert git(chat.memory, "rev-list", "--count", "HEAD") == "1"
    assert (chat.memory / ".git/index").read_bytes() == index


def test_any_checkpoint_comes_back_whole_in_any_order(chat):
    chance, memory, saved = random.Random(3), chat.memory, []
    for step in range(14):
        for name in chance.sample(["a", "b", "c"], 2):
            shutil.rmtree(memory / name, ignore_errors=True)
            (memory / name).unlink(missing_ok=True)
            match chance.choice(["file", "folder", "link", "nothing"]):
                case "file":
                    lay_out(memory, {name: chance.randbytes(20)})
                    (memory / name).chmod(chance.choice([0o644, 0o755]))
                case "folder":
                    lay_out(memory, {f"{name}/deep/{step}.md": "text\r\n"})
                case "link":
                    (memory / name).symlink_to("MEMORY.md")
        for command in chance.sample(["add --all", f"commit -am {step}", f"switch -c b{step}", "switch --detach"], 2):
            git(memory, *command.split(), check=False)
        saved.append((history(chat)[0], state_of(memory)))
    for checkpoint, state in chance.sample(saved, len(saved)):
        restore(chat, checkpoint)
        assert state_of(memory) == state
    git(memory, "fsck")


def test_a_restore_drops_no_commit_is_told_to_the_bot_and_can_be_undone(chat, model):
    chat.ask("hi")
    early = history(chat)[0]
    later = commit(chat.memory, {"MEMORY.md": "Later"})
    lay_out(chat.memory, {"loose.md": "Never committed"})
    chat.ask("hi")
    before, state = history(chat)[0], state_of(chat.memory)
    assert git(chat.memory, "rev-parse", restore(chat, early)["keptBranch"]) == later
    chat.ask("hi")
    assert "deleted: loose.md" in model.requests[-1].text
    restore(chat, before)
    assert state_of(chat.memory) == state


def test_a_restore_leaves_alone_what_no_checkpoint_holds(chat):
    lay_out(chat.memory, {"data.db": "Old", "video": "Small"})
    early = history(chat)[0]
    lay_out(chat.memory, {".gitignore": "*.db\n", "data.db": "Precious"})
    history(chat)
    lay_out(chat.memory, {"video": b"x" * (16 * 2**20 + 1)})
    assert history(chat)[0]["leftOut"] == ["video"]
    with pytest.raises(Refusal, match=r"data\.db is in no checkpoint"):
        restore(chat, early)
    (chat.memory / "data.db").unlink()
    restore(chat, early)
    assert (chat.memory / "video").stat().st_size > 2**24


def test_a_restore_is_refused_when_stale_or_during_a_turn(chat, model):
    seen = history(chat)[0]
    lay_out(chat.memory, {"new.md": "x"})
    with pytest.raises(Refusal, match="has changed"):
        restore(chat, seen, seen)
    model.play(Gate() + send("Done"))
    chat.say("go")
    with pytest.raises(Refusal, match="in a Turn"):
        restore(chat, seen)
    assert (chat.memory / "new.md").exists()


def test_only_the_latest_are_kept_and_the_rest_leave_the_disk(chat, monkeypatch):
    monkeypatch.setattr(checkpoint_store, "KEPT", 3)
    history(chat)
    for number in range(2, 8):
        lay_out(chat.memory, {"a.md": f"version {number}"})
        *_, oldest = kept = history(chat)
    assert len(kept) == 3
    store = pygit2.Repository(store_of(chat))
    held = {store.odb.read(oid)[1] for oid in store.odb}
    assert [number for number in range(2, 8) if b"version %d" % number in held] == [4, 5, 6, 7]
    git(store_of(chat), "fsck", "--full")
    restore(chat, oldest)
    assert (chat.memory / "a.md").read_text() == "version 5"


def test_nothing_that_the_repository_configures_runs_or_leads_elsewhere(host, chat, tmp_path):
    marker, script = tmp_path / "ran", chat.memory / ".git/hooks/post-commit"
    lay_out(tmp_path, {"elsewhere/private.txt": "x"})
    lay_out(
        chat.memory, {".git/hooks/post-commit": f"#!/bin/sh\ntouch {marker}\n", ".gitattributes": "* filter=x diff=x"}
    )
    script.chmod(0o755)
    for name in ("core.fsmonitor", "filter.x.clean", "filter.x.smudge", "diff.x.textconv"):
        git(chat.memory, "config", name, script)
    git(chat.memory, "config", "core.worktree", tmp_path / "elsewhere")
    early = history(chat)[0]
    host.call("memorySave", slug=chat.slug, path="a.md", body="x")
    assert [each["path"] for each in host.call("memoryChanges", slug=chat.slug)["changes"]] == [".gitattributes"]
    restore(chat, early)
    assert not marker.exists()
    assert [file.name for file in (tmp_path / "elsewhere").iterdir()] == ["private.txt"]


@pytest.mark.parametrize("damage", ["linked", "pipe", "alternates"])
def test_a_repository_that_cannot_be_used_is_named_and_the_bot_goes_on(host, chat, model, tmp_path, damage):
    history(chat)
    if damage == "linked":
        (chat.memory / ".git/refs/heads").rename(tmp_path / "refs")
        (chat.memory / ".git/refs/heads").symlink_to(tmp_path / "refs")
    elif damage == "pipe":
        os.mkfifo(chat.memory / ".gitignore")
    else:
        lay_out(chat.memory, {".git/objects/info/alternates": str(tmp_path)})
    with pytest.raises(Refusal, match="Git was not used"):
        host.call("memoryChanges", slug=chat.slug)
    model.play(send("Still here"))
    assert chat.ask("hi") == ["Still here"]
    assert host.call("memoryFile", slug=chat.slug, path="MEMORY.md")["text"] == ""


def test_a_lock_that_a_killed_host_left_is_in_nobodys_way(host, chat):
    history(chat)
    host.stop()
    die_holding = f"""
import os, pathlib
from botharness.bots.soul import repository, writing
with repository.opened(pathlib.Path({str(chat.memory)!r})) as git, writing.changed_index(git):
    writing.files.write = lambda *_: os._exit(9)
    writing.set_ref(git, "refs/heads/main", git.head.target)"""
    assert subprocess.run([sys.executable, "-c", die_holding]).returncode == 9
    assert len(list(chat.memory.glob(".git/**/*.lock"))) == 2
    host.start()
    host.call("memorySave", slug=chat.slug, path="a.md", body="x")
    assert list(chat.memory.glob(".git/**/*.lock")) == []


def test_a_growing_log_is_not_stored_again_and_again_or_cut_by_a_restore(chat):
    log = chat.memory / "run.log"
    log.write_text("started\n" * 40_000)
    first = history(chat)[0]
    for number in range(5):
        with log.open("a") as file:
            file.write(f"line {number}\n")
        latest = history(chat)
    assert latest[1] == first
    restore(chat, first)
    assert log.read_text().endswith("line 4\n")


def test_uncommitted_changes_are_those_that_git_sees(host, chat):
    lay_out(chat.memory, dict.fromkeys(("edited", "gone", "same", "reverted", "now-a-folder"), "1"))
    git(chat.memory, "add", "--all")
    git(chat.memory, "commit", "--message=Start")
    lay_out(chat.memory, {"reverted": "2", "forced.log": "1", "staged-then-gone": "1", ".gitignore": "*.log"})
    git(chat.memory, "add", "--force", "reverted", "forced.log", "staged-then-gone")
    for name in ("gone", "now-a-folder", "staged-then-gone"):
        (chat.memory / name).unlink()
    lay_out(chat.memory, {"edited": "2", "reverted": "1", "now-a-folder/new": "1", "ignored.log": "1"})

    found = host.call("memoryChanges", slug=chat.slug)
    assert {each["path"]: each["status"] for each in found["changes"]} == {
        **dict.fromkeys((".gitignore", "forced.log", "now-a-folder/new"), "added"),
        **dict.fromkeys(("gone", "now-a-folder"), "deleted"),
        "edited": "modified",
    }
    assert found["total"] == 6
    lines = host.call("memoryDiff", slug=chat.slug, path="edited")["lines"]
    assert [(each["kind"], each["text"]) for each in lines[1:]] == [("removed", "1"), ("added", "2")]
