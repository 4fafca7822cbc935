"""Someone deletes or moves a folder that a Bot works in."""

import json
import shutil

import pytest

from botharness.core.errors import Refusal
from botharness.testing import call, send
from tests.agent.assignments.scripts import delegate, of_worker, play, report


def test_a_bot_whose_memory_has_gone_says_so_starts_another_and_takes_the_old_one_back(host, chat, model, tmp_path):
    model.play(call("write", path="MEMORY.md", content="Likes tea."), send("Noted"))
    chat.ask("I like tea")
    host.call("memoryRecoveryHistory", slug=chat.slug)
    host.stop()
    chat.memory.rename(tmp_path / "kept")
    host.start()
    with pytest.raises(Refusal, match="Put it back"):
        host.call("memoryFolder", slug=chat.slug)
    assert not chat.memory.exists()

    model.play(call("write", path="new.md", content="Likes jam."), send("Noted too"))
    assert chat.ask("And jam") == ["Noted too"]
    assert "# MEMORY.md\n(empty)" in model.requests[2].input
    assert host.call("memoryFile", slug=chat.slug, path="new.md")["text"] == "Likes jam."
    assert [each["subject"] for each in host.call("memoryGitGraph", slug=chat.slug)["commits"]] == ["Start Memory"]

    chat.memory.rename(tmp_path / "second")
    (tmp_path / "kept").rename(chat.memory)
    model.play(send("Tea"))
    chat.ask("What do I like?")
    assert "Likes tea." in model.requests[-1].input
    (notice,) = chat.messages("system")
    assert str(chat.memory) in notice["body"]


def test_a_granted_folder_that_has_gone_is_named_is_not_made_again_and_works_when_it_is_back(chat, model, tmp_path):
    project = tmp_path / "project"
    grant = chat.grant(project)
    shutil.rmtree(project)
    work = call("write", path="docs/a.txt", content="x") + call("bash", command="ls")
    play(model, bot=[call("bash", command="echo fine"), delegate(grant_id=grant)], worker=[work, report("blocked")])
    chat.ask("go")
    assert "fine" in model.requests[1].results[0]
    written, run = (json.loads(result)["message"] for result in of_worker(model)[1].results)
    assert f"folder {project} is missing" in written
    assert f"no folder {project}" in run
    assert not project.exists()

    project.mkdir()
    play(model, bot=[delegate(grant_id=grant)], worker=[work, report()])
    chat.ask("again")
    assert (project / "docs/a.txt").read_text() == "x"
