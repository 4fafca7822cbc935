import json

import pytest

from botharness.agent.assignments.role import AssignmentRole
from botharness.testing import Chat, Gate, call, fail, send, text, wait_for
from tests.agent.assignments.scripts import delegate, listed, of_bot, of_worker, play, report, to_the_assignment


def test_the_bot_keeps_talking_while_an_assignment_works_and_then_reports(chat, model, tmp_path):
    gate, grant = Gate(), chat.grant(tmp_path / "project")
    play(
        model,
        bot=[delegate(grant_id=grant), send("Still here"), send("Finished")],
        worker=[gate + call("write", path="docs/out.txt", content="42"), report()],
    )
    chat.say("please do it")
    chat.wait_for_reply("Started")
    chat.say("there?")
    chat.wait_for_reply("Still here")
    assert [(each["activity"], each["folder"]) for each in listed(chat)] == [("working", str(tmp_path / "project"))]
    assert chat.state() != "idle"
    gate.open()
    chat.wait_until_idle()

    assert chat.replies() == ["Started", "Still here", "Finished"]
    assert (tmp_path / "project/docs/out.txt").read_text() == "42"
    assert f'channel="{chat.channel_id}"' in of_bot(model)[-1].input
    assert "It is done" not in json.dumps(chat.messages())
    assert "please do it" not in of_worker(model)[0].text
    (assignment,) = listed(chat)
    assert (assignment["activity"], assignment["latestReport"]["state"]) == ("idle", "completed")


def test_a_result_that_arrives_while_a_message_is_handled_is_taken_too(chat, model):
    worker, bot = Gate(), Gate()
    play(model, bot=[delegate(), bot + send("Noon"), send("Finished")], worker=[worker + report()])
    chat.say("do it")
    chat.wait_for_reply("Started")
    chat.say("what time is it?")
    wait_for(lambda: len(of_bot(model)) == 2)
    worker.open()
    wait_for(lambda: listed(chat)[0]["activity"] == "idle")
    bot.open()
    chat.wait_until_idle()
    assert chat.replies() == ["Started", "Noon", "Finished"]


@pytest.mark.parametrize(("mode", "seen_in_request"), [("next-step", 1), ("context-update", 1), ("next-turn", 2)])
def test_a_request_reaches_the_running_assignment_as_its_mode_says(chat, model, mode, seen_in_request):
    gate = Gate()
    request = to_the_assignment("send_assignment_request", text="Use blue", mode=mode)
    play(
        model,
        bot=[delegate(), request, send("Passed on")],
        worker=[gate + call("glob", pattern="*"), report(), report()],
    )
    chat.say("do it")
    wait_for(lambda: of_worker(model))
    chat.say("make it blue")
    chat.wait_for_reply("Passed on")
    gate.open()
    chat.wait_until_idle()
    assert [n for n, each in enumerate(of_worker(model)) if "Use blue" in each.input] == [seen_in_request]
    assert len(listed(chat)) == 1


def test_a_question_ends_the_turn_and_the_answer_resumes_it(chat, model):
    answer = to_the_assignment("send_assignment_request", text="Blue")
    play(model, bot=[delegate(), answer], worker=[report("blocked", "Which colour?", expects_reply=True), report()])
    chat.ask("do it")
    assert of_worker(model)[1].input == "Blue"
    assert "Do the job" in of_worker(model)[1].text


def test_progress_wakes_nobody_and_joins_the_next_turn(chat, model):
    play(model, bot=[delegate(), send("Halfway")], worker=[report("progress", "Half done"), Gate()])
    chat.say("do it")
    wait_for(lambda: len(of_worker(model)) == 2)
    assert len(of_bot(model)) == 1
    chat.say("how far?")
    chat.wait_for_reply("Halfway")
    assert "Half done" in of_bot(model)[1].input


@pytest.mark.parametrize(
    ("worker", "told"),
    [([fail(400, "No good")], "No good"), ([text(""), text("")], "no report")],
)
def test_an_ending_without_a_report_tells_the_orchestrator_once(chat, model, worker, told):
    play(model, bot=[delegate(), send("It failed")], worker=worker)
    assert chat.ask("do it") == ["Started", "It failed"]
    assert of_bot(model)[-1].text.count("assignment-lifecycle") == 1
    assert told in of_bot(model)[-1].input
    assert listed(chat)[0]["activity"] == "error"


def test_a_worker_whose_requests_keep_timing_out_is_told_once(chat, model, clock):
    play(model, bot=[delegate(), send("It failed")], worker=[fail(504, "Timed out")] * 10)
    chat.say("do it")
    wait_for(lambda: clock.advance(100) or "It failed" in chat.replies())
    chat.wait_until_idle()
    assert of_bot(model)[-1].text.count("assignment-lifecycle") == 1
    assert "Timed out" in of_bot(model)[-1].input


def test_a_worker_that_meets_a_bug_is_told_once(chat, model, monkeypatch):
    monkeypatch.setattr(AssignmentRole, "after_plain_text", lambda *_: 1 / 0)
    play(model, bot=[delegate(), send("It failed")], worker=[text("Hm")])
    assert chat.ask("do it") == ["Started", "It failed"]
    assert of_bot(model)[-1].text.count("assignment-lifecycle") == 1
    assert "hit a bug" in of_bot(model)[-1].input


def test_a_result_that_the_model_only_writes_as_text_still_reaches_the_human(chat, model):
    play(model, bot=[delegate(), text("All done")], worker=[report()])
    assert chat.ask("do it") == ["Started", "All done"]


def test_after_a_kill_an_assignment_is_an_error_that_can_be_resumed_with_its_history(host_process, model):
    chat = Chat(host_process)
    play(model, bot=[delegate()], worker=[call("write", path="a.txt", content="FIRST-STEP"), Gate()])
    chat.say("do it")
    wait_for(lambda: len(of_worker(model)) == 2)
    host_process.kill()
    play(model, bot=[send("Interrupted")], worker=[])
    host_process.start()
    chat.wait_until_idle()
    assert listed(chat)[0]["activity"] == "error"
    host_process.kill()
    host_process.start()

    resume = to_the_assignment("send_assignment_request", text="Go on")
    play(model, bot=[lambda request: resume(request) + send("Resumed"), send("Finished")], worker=[report()])
    chat.ask("resume it")
    assert chat.replies() == ["Started", "Interrupted", "Resumed", "Finished"]
    assert of_bot(model)[-1].text.count('state="interrupted"') == 1
    assert "FIRST-STEP" in json.dumps(of_worker(model)[-1].messages)


def test_full_capacity_refuses_and_a_stop_frees_a_slot(host, chat, model):
    create = call("create_assignment", purpose="Job")
    play(model, bot=[create + create + create + create, send("Three"), create + send("Fourth")], worker=[Gate()] * 4)
    chat.say("four jobs")
    chat.wait_for_reply("Three")
    assert json.loads(of_bot(model)[1].results[3])["error"] == "assignment-capacity"
    host.call("assignmentStop", slug=chat.slug, sessionId=listed(chat)[0]["sessionId"])
    chat.wait_for_reply("Fourth")
    assert [each["activity"] for each in listed(chat)] == ["working", "stopped", "working", "working"]


def test_a_stopped_assignment_takes_no_more_requests(chat, model):
    stop, request = to_the_assignment("stop_assignment"), to_the_assignment("send_assignment_request", text="More")
    play(model, bot=[delegate(), stop, request, send("End")], worker=[Gate()])
    chat.say("do it")
    wait_for(lambda: of_worker(model))
    chat.ask("stop it")
    assert "assignment-stopped" in of_bot(model)[-1].text
    assert of_bot(model)[-1].text.count("assignment-lifecycle") == 1
    assert len(of_worker(model)) == 1


def test_revoking_bites_at_the_next_call_and_a_new_grant_revives_nothing(host, chat, model, tmp_path):
    gate, grant = Gate(), chat.grant(tmp_path / "project")
    request = to_the_assignment("send_assignment_request", text="Again")
    play(
        model,
        bot=[delegate(grant_id=grant), request, send("End")],
        worker=[gate + call("write", path="out.txt", content="x"), report("blocked")],
    )
    chat.say("do it")
    wait_for(lambda: of_worker(model))
    host.call("grantRevoke", slug=chat.slug, grantId=grant)
    assert chat.grant(tmp_path / "project") != grant
    gate.open()
    chat.wait_until_idle()
    assert "invalid-grant" in of_worker(model)[1].results[0]
    assert "invalid-grant" in of_bot(model)[-1].results[0]
    assert not (tmp_path / "project/out.txt").exists()


def test_an_assignment_has_its_scratch_folder_and_no_grant(host, chat, model, tmp_path):
    theirs = Chat(host, "Other").grant(tmp_path / "theirs")
    chat.grant(tmp_path / "mine")
    outside = call("read", path=str(host.home / "token")) + call("glob", pattern="*", path=str(tmp_path / "mine"))
    play(
        model,
        bot=[
            call("create_assignment", purpose="Job", grant_id=theirs),
            delegate(),
            lambda _: call("read", path=listed(chat)[0]["folder"] + "/note.txt"),
        ],
        worker=[outside + send("Hi") + call("write", path="note.txt", content="NOTE"), report()],
    )
    chat.ask("do it")
    assert "invalid-grant" in of_bot(model)[1].results[0]
    errors = [json.loads(result)["error"] for result in of_worker(model)[1].results[:3]]
    assert errors == ["outside-roots", "outside-roots", "unknown-tool"]
    assert of_bot(model)[-1].results == ["NOTE"]
