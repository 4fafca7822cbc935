"""An Assignment is told where and when it works, and the text that ends its Turn is its report."""

import json

import pytest

from botharness.testing import Gate, call, send, text, wait_for
from tests.agent.assignments.scripts import listed, of_bot, of_worker, play, report, to_the_assignment
from tests.support import lay_out


def delegate(**arguments):
    return call("delegate", task="Do the job", **arguments) + send("Started")


def work(chat, model, *steps, **arguments):
    play(model, bot=[delegate(**arguments), text("It is finished.")], worker=steps)
    chat.say("Do the job")
    chat.wait_for_reply("It is finished.")
    chat.wait_until_idle()
    return listed(chat)[0]


def test_final_text_is_the_report_and_the_bots_final_text_passes_it_on(chat, model):
    assignment = work(chat, model, text("<think>Private</think>There are 42 rows."))
    assert (assignment["latestReport"]["state"], assignment["activity"]) == ("completed", "idle")
    assert ("42 rows" in of_bot(model)[1].input, "Private" in of_bot(model)[1].text) == (True, False)
    assert (chat.replies(), len(model.requests)) == (["Started", "It is finished."], 3)


def test_an_empty_reply_is_asked_for_once_more_and_is_then_no_success(chat, model):
    assignment = work(chat, model, text(""), text(" "))
    assert (assignment["activity"], assignment.get("latestReport"), len(of_worker(model))) == ("error", None, 2)


def test_a_report_over_the_limit_keeps_both_of_its_ends(chat, model):
    work(chat, model, sum([text("字" * 20_000)] * 20, text("FIRST")) + text("LAST"))
    ((body,),) = chat.host.query("SELECT body FROM source_events WHERE body GLOB 'FIRST*'")
    assert body.endswith("LAST")


def test_text_that_raced_with_a_correction_is_not_the_report(chat, model):
    gate = Gate()
    correct = to_the_assignment("send_assignment_request", text="Use metres", mode="next-step")
    play(
        model,
        bot=[delegate(), correct, text("Told it."), text("It is finished.")],
        worker=[gate + text("10 feet"), text("3 metres")],
    )
    chat.say("Measure it")
    wait_for(lambda: of_worker(model))
    chat.say("In metres")
    chat.wait_for_reply("Told it.")
    gate.open()
    chat.wait_for_reply("It is finished.")
    assert ("3 metres" in of_bot(model)[-1].input, "10 feet" in of_bot(model)[-1].text) == (True, False)


def test_text_after_a_question_that_is_still_open_does_not_complete_the_work(chat, model):
    asks = report("progress", "Which region?", expects_reply=True)
    play(model, bot=[delegate()], worker=[asks, text("I am waiting for the answer.")])
    chat.say("Do the job")
    wait_for(lambda: [each["activity"] for each in listed(chat)] == ["idle"])
    assert listed(chat)[0]["latestReport"]["state"] == "waiting-human"


@pytest.mark.parametrize("rules", ["AGENTS.md", "CLAUDE.md"])
def test_it_is_told_the_date_and_the_projects_rules(chat, model, clock, tmp_path, rules):
    chat.grant(lay_out(tmp_path / "project", {"CLAUDE.md": "Other rules.", rules: "Indent with three spaces."}))
    work(chat, model, text("Done"), folder="project")
    told = of_worker(model)[0].text
    assert ("three spaces" in told, "Other rules" in told, f"{clock.now():%Y-%m}" in told) == (True, False, True)


def test_rules_that_link_out_of_the_folder_are_not_read(chat, model, tmp_path):
    chat.grant(tmp_path / "project")
    (tmp_path / "project/AGENTS.md").symlink_to(chat.host.home / "token")
    work(chat, model, text("Done"), folder="project")
    assert chat.host.token not in of_worker(model)[0].text


def test_it_can_read_the_bots_memory_but_not_change_it(chat, model):
    (notes := chat.memory / "MEMORY.md").write_text("The Human drinks tea.")
    work(chat, model, call("read", path=str(notes)) + call("write", path=str(notes), content="x"), text("Done"))
    seen, changed = of_worker(model)[1].results
    assert str(notes) in of_worker(model)[0].text
    assert ("drinks tea" in seen, json.loads(changed)["error"]) == (True, "read-only")


@pytest.mark.parametrize("folder", ["project", "project/", "project/src", "{}/project", "{}/project/src"])
def test_its_folder_is_named_as_a_person_would(chat, model, tmp_path, folder):
    for name in ("project", "project-2"):
        chat.grant(tmp_path / name)
    work(chat, model, call("write", path="made.txt", content="x"), text("Done"), folder=folder.format(tmp_path))
    assert (tmp_path / "project/made.txt").exists()


@pytest.mark.parametrize("folder", ["project", "{}/a/project-2", "{}/a/project/../other"])
def test_a_folder_that_is_not_granted_or_could_be_two_starts_nothing(chat, model, tmp_path, folder):
    for parent in "ab":
        chat.grant(tmp_path / parent / "project")
    model.play(call("delegate", task="Tidy", folder=folder.format(tmp_path)), text("Which?"))
    chat.ask("Tidy up")
    assert (json.loads(model.requests[-1].results[0])["error"], listed(chat)) == ("invalid-grant", [])
