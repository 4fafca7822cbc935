import os
import random
import shutil
import sys

import pytest

from botharness.agent.memory import scan
from botharness.engine.files import inotify
from botharness.testing import Gate, call, send, wait_for
from tests.agent.memory.support import commit, git
from tests.support import lay_out


@pytest.fixture(params=["watched", "scanned"])
def chat(request, chat, monkeypatch):
    """Once with the kernel's notices, and once as on a system that has none."""
    if request.param == "scanned":
        monkeypatch.setattr(inotify.Inotify, "watch", lambda *_: False)
        chat.host.restart()
    chat.ask("hello")
    return chat


def told(chat, model):
    asked = len(model.requests)
    model.play(send("Yes"))
    chat.ask("anything new?")
    return model.requests[asked].input


def test_an_edit_joins_the_next_turn_once_and_wakes_nobody(host, chat, model):
    asked = len(model.requests)
    lay_out(chat.memory, {"trips/里斯本.md": "Flight on Friday."})
    host.call("memoryRecoveryHistory", slug=chat.slug)
    assert (chat.state(), len(model.requests)) == ("idle", asked)
    assert "added: trips/里斯本.md" in told(chat, model)
    assert "memory-change" not in told(chat, model)


@pytest.mark.parametrize("name", ["SOUL.md", "MEMORY.md", "PERSONA.md"])
def test_a_hand_edit_of_a_prompt_file_reaches_the_bot_without_changing_its_prompt(host, chat, model, name):
    host.stop()
    (chat.memory / "SOUL.md").unlink()
    lay_out(chat.memory, {name: "Speak like a pirate."})
    host.start()
    assert f"# {name}\nSpeak like a pirate." in told(chat, model)
    assert model.requests[-1].messages[0] == model.requests[0].messages[0]


def test_a_new_persona_is_told_once(host, chat, model):
    host.call("update", slug=chat.slug, patch={"persona": "Loves trains."})
    assert told(chat, model).count("Loves trains.") == 1


def test_the_bots_own_edits_are_no_news_even_after_a_restart(host, chat, model):
    model.play(call("write", path="a/b/own.md", content="x") + call("write", path="MEMORY.md", content="y"), send("Ok"))
    chat.ask("note it")
    host.restart()
    assert "memory-change" not in told(chat, model)


def test_an_edit_made_while_the_model_thinks_is_not_lost(chat, model):
    gate, asked = Gate(), len(model.requests)
    model.play(gate + send("Done"))
    chat.say("go")
    wait_for(lambda: len(model.requests) > asked)
    lay_out(chat.memory, {"MEMORY.md": "Allergic to nuts."})
    gate.open()
    chat.wait_until_idle()
    told(chat, model)
    assert model.requests[-1].text.count("Allergic to nuts.") == 1


def test_only_net_changes_are_told(host, chat, model):
    lay_out(chat.memory, {"MEMORY.md": "Draft", "gone.md": "x", ".DS_Store": "x", ".notes.md.swp": "x"})
    host.call("memoryRecoveryHistory", slug=chat.slug)
    lay_out(chat.memory, {"MEMORY.md": ""})
    (chat.memory / "gone.md").unlink()
    os.utime(chat.memory / "SOUL.md")
    os.mkfifo(chat.memory / "pipe~")
    assert "memory-change" not in told(chat, model)


def test_a_switch_of_branch_is_told_and_a_flood_is_counted(chat, model):
    git(chat.memory, "switch", "-c", "experiment")
    commit(chat.memory, {f"notes/{number}.md": "x" for number in range(600)})
    news = told(chat, model)
    assert "HEAD is now: branch experiment" in news
    assert "and 560 more files" in news


def test_whatever_is_done_to_the_files_the_bot_hears_exactly_that(chat, model):
    chance, memory = random.Random(5), chat.memory

    def files():
        return {str(f.relative_to(memory)): f.read_text() for f in memory.glob("[abc]/**/*.md")}

    for _ in range(12):
        before = files()
        for _ in range(4):
            one, other = (memory / name for name in chance.sample(["a", "b", "c"], 2))
            action = chance.choice(["write", "write", "write", "move", "remove"])
            if action == "write":
                lay_out(one, {chance.choice(["1.md", "2.md", "d/1.md", "d/e/1.md"]): chance.choice("xy")})
            elif action == "move" and one.exists() and not other.exists():
                one.rename(other)
            else:
                shutil.rmtree(one, ignore_errors=True)
        after = files()
        expected = {
            f"{'added' if path not in before else 'deleted' if path not in after else 'modified'}: {path}"
            for path in before | after
            if before.get(path) != after.get(path)
        }
        assert {line for line in told(chat, model).splitlines() if line.endswith(".md")} == expected


@pytest.mark.skipif(sys.platform != "linux", reason="needs inotify")
@pytest.mark.parametrize("chat", ["watched"], indirect=True)
def test_a_turn_reads_no_file_when_none_has_changed(host, chat, model, monkeypatch):
    host.call("memoryRecoveryHistory", slug=chat.slug)
    scanned = []
    monkeypatch.setattr(scan, "scan", lambda *arguments: scanned.append(arguments) or {})
    told(chat, model)
    assert scanned == []
