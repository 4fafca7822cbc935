"""Slash commands, as any client runs them."""

import pytest

from botharness.chat.commands import BUILT_IN
from botharness.core.errors import Refusal
from botharness.testing import Gate, call, text, wait_for


def run(chat, typed):
    return chat.host.call("commandRun", slug=chat.slug, text=typed)


@pytest.mark.parametrize("typed", ["/etc/hosts is broken", "/tmp", "/help me write this", "/newer", "/", "see /new"])
def test_text_that_only_starts_with_a_slash_is_a_message(chat, typed):
    assert run(chat, typed) == {"message": typed}


def test_commands_answer_during_a_turn_and_stop_ends_it(chat, model):
    model.play(Gate() + text("Never said."))
    chat.host.call("channelSend", channelId=f"dm-{chat.slug}", body="/status")
    wait_for(lambda: model.requests)
    assert run(chat, " /Status ")["answer"][0].endswith("is working.")
    assert run(chat, "/usage")["answer"][0].startswith("Today: ")
    assert len(run(chat, "/help")["answer"]) == len(BUILT_IN)
    assert run(chat, "/stop")["answer"] == ["Stopped."]
    chat.wait_until_idle()
    assert run(chat, "/status")["answer"][0].endswith("is idle.")
    assert (chat.replies(), len(model.requests)) == ([], 1)


def test_a_model_that_is_not_served_changes_nothing(chat):
    before = run(chat, "/model")["answer"][0]
    with pytest.raises(Refusal, match="has no model"):
        run(chat, "/model nonesuch")
    assert run(chat, "/model default")["answer"] == [before]


def test_a_skills_name_is_never_taken_for_a_built_in_command(chat):
    assert chat.host.call("commandRun", slug=chat.slug, text="/skill new") == {"message": "/skill new"}
    assert chat.host.call("commandRun", slug=chat.slug, text="/skill")["answer"]


def test_a_skill_is_asked_for_by_its_name(chat):
    (folder := chat.memory / "skills/weekly-report").mkdir(parents=True)
    (folder / "SKILL.md").write_text("---\nname: weekly-report\ndescription: Writes the report.\n---\nBe brief.")
    assert chat.host.call("commandList", slug=chat.slug)["commands"][-1]["name"] == "weekly-report"
    assert run(chat, "/weekly_report for May") == {
        "message": 'Read the skill "weekly-report" and follow it.\n\nfor May'
    }


def test_undo_puts_a_file_back(chat, model, tmp_path_factory):
    (note := tmp_path_factory.mktemp("docs") / "note.txt").write_text("Tea")
    chat.host.call("grantCreate", slug=chat.slug, path=str(note.parent))
    model.play(call("read", path=str(note)), call("write", path=str(note), content="Coffee"), text("Done."))
    chat.ask("Change it")
    assert note.read_text() == "Coffee"
    assert run(chat, "/undo")["answer"] == [f"Put back {note}.", "To take this back, press Redo in the web app."]
    assert note.read_text() == "Tea"
