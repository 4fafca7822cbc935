"""Keys, asks, dependencies, waiting, the limit and Subagents."""

import json
import re

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, fail, send, sleep, text, wait_for
from tests.agent.assignments.scripts import delegate, listed, of_bot, of_worker, play, report, to_the_assignment


def activities(chat):
    return {each["purpose"]: each["activity"] for each in listed(chat)}


def ids(chat):
    return {each["purpose"]: each["sessionId"] for each in listed(chat)}


def by_brief(model, bot, **workers):
    """Each Assignment answers by the purpose that it was given."""
    answers = iter(bot)

    def brief_of(request):
        return next(message["content"] for message in request.messages if message["content"] in workers)

    def script(request):
        answer = workers[brief_of(request)] if request.is_assignment else next(answers, sleep())
        return answer(request) if callable(answer) else answer

    model.script = script


def create(chat, purpose, *after):
    return lambda _: call("create_assignment", purpose=purpose, after=[ids(chat)[each] for each in after])


def test_a_completed_report_is_paired_with_one_notice_in_the_same_wake(chat, model):
    play(model, bot=[delegate(), send("Finished")], worker=[report()])
    chat.ask("do it")
    (_, woken) = of_bot(model)
    report_id = listed(chat)[0]["latestReport"]["id"]
    assert re.findall(r'kind="([\w-]+)"', woken.input) == ["assignment-report", "assignment-lifecycle"]
    assert f'report="{report_id}"' in woken.input


def test_a_key_continues_the_same_assignment_until_it_is_stopped(host, chat, model):
    gate, again = Gate(), call("create_assignment", purpose="More", key="blog")
    play(model, bot=[delegate(key="blog"), again, send("Busy"), again, sleep()], worker=[gate + report(), report()])
    chat.say("do it")
    chat.wait_for_reply("Started")
    chat.say("more")
    chat.wait_for_reply("Busy")
    assert "key-busy" in of_bot(model)[-1].results[0]
    gate.open()
    chat.wait_until_idle()
    assert "Do the job" in of_worker(model)[1].text
    assert len(listed(chat)) == 1

    host.call("assignmentStop", slug=chat.slug, sessionId=listed(chat)[0]["sessionId"])
    chat.wait_until_idle()
    play(model, bot=[again + send("New")], worker=[report()])
    chat.ask("again")
    assert len(listed(chat)) == 2


def test_only_an_answer_addressed_to_the_open_ask_closes_it(chat, model):
    def answer(request):
        ask = listed(chat)[0]["openAsk"]["id"]
        assert ask in request.text
        return to_the_assignment("send_assignment_request", text="Blue", answer_to=ask)(request)

    stale = to_the_assignment("send_assignment_request", text="Red", answer_to="another")
    play(model, bot=[delegate(), stale, answer], worker=[report("blocked", "Colour?"), report("progress"), Gate()])
    chat.say("do it")
    wait_for(lambda: len(of_worker(model)) == 3)
    assert "stale-ask" in of_bot(model)[2].results[0]
    assert of_worker(model)[1].input == "Blue"
    assert "openAsk" not in listed(chat)[0]


def test_a_dependent_holds_no_slot_and_then_starts_with_the_reports(host, chat, model):
    host.call("assignmentLimitSet", limit=2)
    first, second = Gate(), Gate()
    by_brief(
        model,
        [create(chat, "a"), create(chat, "b"), create(chat, "c", "a", "b"), send("Planned")],
        a=first + report(summary="FROM-A"),
        b=second + report(summary="FROM-B"),
        c=report(),
    )
    chat.say("go")
    chat.wait_for_reply("Planned")
    first.open()
    wait_for(lambda: activities(chat) == {"a": "idle", "b": "working", "c": "waiting"})
    second.open()
    chat.wait_until_idle()
    assert re.findall(r"FROM-\w", of_worker(model)[-1].input) == ["FROM-A", "FROM-B"]
    assert activities(chat)["c"] == "idle"


@pytest.mark.parametrize("ending", [report("failed"), fail(400)])
def test_a_failure_is_told_once_for_each_assignment_down_the_chain(chat, model, ending):
    gate = Gate()
    plan = [create(chat, "a"), create(chat, "b", "a"), create(chat, "c", "b"), send("Planned"), create(chat, "d", "a")]
    by_brief(model, plan, a=gate + ending)
    chat.say("go")
    chat.wait_for_reply("Planned")
    gate.open()
    chat.wait_until_idle()
    assert [activities(chat).get(purpose) for purpose in "bcd"] == ["error", "error", None]
    assert of_bot(model)[-1].text.count('state="not-started"') == 2
    assert "dependency-failed" in of_bot(model)[-1].results[0]


def test_a_dependent_that_finds_no_slot_waits_for_one(host, chat, model):
    host.call("assignmentLimitSet", limit=1)
    gate = Gate()
    plan = [create(chat, "a"), create(chat, "b", "a"), create(chat, "c", "a"), send("Planned")]
    by_brief(model, plan, a=gate + report(summary="FROM-A"), b=report(), c=report())
    chat.say("go")
    chat.wait_for_reply("Planned")
    gate.open()
    chat.wait_until_idle()
    assert activities(chat) == {"a": "idle", "b": "idle", "c": "idle"}
    assert [each.input.count("FROM-A") for each in of_worker(model)] == [0, 1, 1]


def test_the_limit_covers_all_bots_and_changes_live(host, chat, model):
    model.script = lambda r: (
        Gate() if r.is_assignment else send("OK") if r.results else call("create_assignment", purpose="Job")
    )
    other = Chat(host, "Other")
    host.call("assignmentLimitSet", limit=1)
    for each in (chat, other):
        each.say("go")
        each.wait_for_reply("OK")
    assert listed(other) == []
    with pytest.raises(Refusal):
        host.call("assignmentLimitSet", limit=33)
    assert host.call("assignmentLimitSet", limit=2) == {"limit": 2, "inUse": 1}


@pytest.mark.parametrize("ended_by", ["assignment", "new-input", "timeout"])
def test_waiting_ends_on_a_report_on_mail_or_on_time(chat, model, clock, ended_by):
    gate = Gate()
    start, wait = call("create_assignment", purpose="Job"), to_the_assignment("wait_for_assignment", timeout_seconds=20)
    play(model, bot=[start, wait, send("Over")], worker=[gate + report()])
    chat.say("go")
    wait_for(lambda: clock.sleeps == [20])
    {"assignment": gate.open, "new-input": lambda: chat.say("hey"), "timeout": lambda: clock.advance(20)}[ended_by]()
    chat.wait_for_reply("Over")
    assert json.loads(of_bot(model)[2].results[0])["endedBy"] == ended_by
    assert clock.sleeps == []


def test_inspect_pages_a_long_report_and_shows_recent_steps(chat, model):
    inspect = to_the_assignment("inspect_assignment", report_offset=2000, include_recent_events=True)
    play(model, bot=[delegate(), inspect], worker=[report(summary="a" * 2000 + "b" * 2500)])
    chat.ask("go")
    seen = json.loads(of_bot(model)[2].results[0])
    assert (seen["report"], seen["nextReportOffset"]) == ("b" * 2000, 4000)
    assert "report_to_orchestrator" in seen["recentEvents"][1]


def with_subagent(model, *answers):
    bot, worker, child = iter([delegate()]), iter([call("run_subagent", task="FIND-IT"), report()]), iter(answers)

    def script(request):
        who = worker if request.is_assignment else bot if "channel_send" in request.tools else child
        return next(who, sleep())

    model.script = script


def of_subagent(model):
    return [r for r in model.requests if not {"channel_send", "report_to_orchestrator"} & set(r.tools)]


def test_a_subagent_works_in_its_parents_folder_and_its_answer_is_the_result(chat, model):
    with_subagent(
        model, call("write", path="found.txt", content="x") + call("run_subagent", task="Deeper"), text("HERE")
    )
    chat.ask("go")
    assert of_worker(model)[1].results == ["HERE"]
    assert "Do the job" not in of_subagent(model)[0].text
    assert "unknown-tool" in of_subagent(model)[1].results[1]
    assert (chat.memory.parent / "scratch" / listed(chat)[0]["sessionId"] / "found.txt").exists()


def test_a_subagent_is_bounded(chat, model):
    with_subagent(model, *(call("glob", pattern=f"{number}") for number in range(100)))
    chat.ask("go")
    assert len(of_subagent(model)) == 40
    assert "subagent-failed" in of_worker(model)[1].results[0]


def test_stopping_an_assignment_stops_its_subagent(host, chat, model):
    with_subagent(model, Gate())
    chat.say("go")
    wait_for(lambda: of_subagent(model))
    host.call("assignmentStop", slug=chat.slug, sessionId=listed(chat)[0]["sessionId"])
    chat.wait_until_idle()
    assert of_bot(model)[-1].text.count("assignment-lifecycle") == 1
    assert host.query("SELECT DISTINCT state FROM sessions") == [("idle",)]


def test_a_restart_fails_the_subagents_call_and_its_parent_goes_on(host, chat, model):
    with_subagent(model, Gate())
    chat.say("go")
    wait_for(lambda: of_subagent(model))
    host.restart()
    chat.wait_until_idle()
    assert "restarted" in of_worker(model)[1].results[0]
    assert listed(chat)[0]["latestReport"]["state"] == "completed"


@pytest.mark.parametrize("report_first", [False, True])
def test_a_final_report_is_not_sent_beside_a_call_whose_result_it_could_not_know(chat, model, report_first):
    hopeful, doomed = report(summary="Saved it"), call("write", path="/nowhere/a.txt", content="a")
    together = hopeful + doomed if report_first else doomed + hopeful
    play(model, bot=[delegate()], worker=[together, report("failed", "Could not save")])
    chat.ask("go")
    told = of_bot(model)[-1].text
    assert "Could not save" in told
    assert "Saved it" not in told


def test_a_final_report_may_follow_calls_that_went_well(chat, model):
    play(model, bot=[delegate()], worker=[call("write", path="a.txt", content="a") + report()])
    chat.ask("go")
    assert len(of_worker(model)) == 1
    assert listed(chat)[0]["latestReport"]["state"] == "completed"


def test_an_answer_resumes_the_assignment_that_asked_whatever_its_mode(chat, model):
    def answer(_):
        (asking,) = listed(chat)
        arguments = {"session_id": asking["sessionId"], "answer_to": asking["openAsk"]["id"]}
        return call("send_assignment_request", text="Blue", mode="context-update", **arguments) + sleep()

    play(model, bot=[delegate(), answer], worker=[report("blocked", "Which colour?"), report()])
    chat.ask("go")
    assert listed(chat)[0]["latestReport"]["state"] == "completed"


def test_inspect_tells_how_long_it_has_run_and_how_long_its_step_has_taken(chat, model, clock):
    gate = Gate()
    inspect = to_the_assignment("inspect_assignment")
    play(model, bot=[delegate(), inspect, send("Slow")], worker=[gate + call("glob", pattern="*"), Gate()])
    chat.say("go")
    wait_for(lambda: of_worker(model))
    clock.advance(3600)
    gate.open()
    wait_for(lambda: len(of_worker(model)) == 2)
    clock.advance(1200)
    chat.say("how is it going?")
    chat.wait_for_reply("Slow")
    seen = json.loads(of_bot(model)[2].results[0])
    assert (seen["activity"], seen["minutesOld"], seen["minutesSinceLastStep"]) == ("working", 80, 20)
