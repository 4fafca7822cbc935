"""A provider's fault costs no history, and a model that goes round in circles is stopped however much it reads."""

import pytest

from botharness.testing import Answer, Chat, call, fail, raw, send, text, wait_for
from botharness.testing.answers import Call
from tests.agent.schedules.timekeeping import create, on
from tests.bots.plans.routes import asked, give_plan, route
from tests.engine.sessions.windows import FILLER, answering, is_summary, small_host, wait_out_retries


@pytest.fixture
def host(home, model, clock):
    with small_host(home, model, clock) as host:
        yield host


def codes(chat):
    return [row.get("card", {}).get("code") for row in chat.messages("system")]


def fill_until_a_summary_is_asked_for(chat, model):
    while not any(map(is_summary, model.requests)):
        chat.say(FILLER)
        wait_out_retries(chat)


@pytest.mark.parametrize("fault", [fail(429), fail(503), fail(429, headers={"Retry-After": "90"})])
def test_a_summary_is_asked_for_again_after_a_passing_fault(chat, model, fault):
    summaries = iter([fault, text("THE-SUMMARY")])
    model.script = lambda request: next(summaries) if is_summary(request) else send("OK")
    fill_until_a_summary_is_asked_for(chat, model)
    assert "THE-SUMMARY" in model.requests[-1].text
    assert codes(chat) == []


def test_an_empty_balance_at_a_compaction_cuts_nothing(chat, model):
    model.script = answering(fail(402))
    fill_until_a_summary_is_asked_for(chat, model)
    assert codes(chat) == ["model-balance"]
    model.script = answering(text("THE-SUMMARY"))
    chat.ask("topped up")
    assert "THE-SUMMARY" in model.requests[-1].text


def test_a_fallback_writes_the_summary_too(chat, model):
    give_plan(chat, route(model, "own"), fallbacks=[route(model, "spare")])
    working = answering(text("THE-SUMMARY"))
    model.script = lambda request: fail(402) if request.body["model"] == "own" else working(request)
    fill_until_a_summary_is_asked_for(chat, model)
    assert "THE-SUMMARY" in model.requests[-1].text


def test_an_outage_at_a_compaction_cuts_nothing(chat, model):
    model.script = answering(fail(503))
    chat.ask("THE-FIRST")
    fill_until_a_summary_is_asked_for(chat, model)
    assert codes(chat) == ["model-unavailable"]
    model.script = answering(text("THE-SUMMARY"))
    chat.ask("back again")
    assert "THE-FIRST" in model.requests[-2].text
    assert "THE-SUMMARY" in model.requests[-1].text


def test_a_broken_fallback_does_not_turn_a_rate_limit_into_a_failure(chat, model, clock):
    give_plan(chat, route(model, "own"), fallbacks=[route(model, "spare")])
    model.play(fail(429, headers={"Retry-After": "30"}), fail(401), send("Hi"))
    chat.say("hi")
    wait_for(lambda: clock.sleeps == [30] or codes(chat))
    wait_out_retries(chat)
    assert (chat.replies(), asked(model), codes(chat)) == (["Hi"], ["own", "spare", "own"], [])


def test_when_every_route_fails_the_row_names_the_first_cause_too(chat, model):
    give_plan(chat, route(model, "own"), fallbacks=[route(model, "spare")])
    model.play(fail(402), fail(404))
    chat.ask("hi")
    (row,) = chat.messages("system")
    assert row["card"]["code"] == "model-balance"
    assert "out of credit" in row["body"]
    assert "compatible:spare" in row["body"]


def test_a_bad_key_behind_a_fallback_is_told_once_each_time_it_goes_bad(host, chat, model):
    give_plan(chat, route(model, "own"), fallbacks=[route(model, "spare")])
    for times_told in (1, 2):
        model.script = lambda request: fail(401) if request.body["model"] == "own" else send("Hi")
        assert chat.ask("one") == ["Hi"]
        host.restart()
        assert chat.ask("two") == ["Hi"]
        assert len(chat.messages("system")) == times_told
        model.script = lambda _: send("Hi")
        chat.ask("fixed")
    assert "refused the API key" in chat.messages("system")[0]["body"]


def test_one_bots_plan_retries_no_other_bot(host, chat, model, clock):
    failed, waiting = Chat(host, "Failed"), Chat(host, "Waiting")
    model.play(fail(401), fail(429, headers={"Retry-After": "90"}))
    failed.ask("hi")
    waiting.say("hi")
    wait_for(lambda: clock.sleeps)
    give_plan(chat, route(model, "big"))
    chat.ask("hi")
    assert set(asked(model)[2:]) == {"big"}


@pytest.mark.parametrize("repeated", [call("read", path="list.txt"), call("grep", pattern="match")])
def test_a_repeated_call_is_stopped_through_compactions_and_spills(chat, model, repeated):
    (chat.memory / "list.txt").write_text("".join(f"match {number} {'数' * 60}\n" for number in range(250)))
    model.script = answering(text("Notes"), otherwise=lambda _: repeated if len(model.requests) < 40 else send("End"))
    chat.ask("go")
    assert codes(chat) == ["repeated-call"]


def test_a_write_that_the_output_limit_cut_off_makes_no_file(chat, model):
    cut = raw({"choices": [{"index": 0, "delta": {}, "finish_reason": "length"}]}, b"data: [DONE]\n\n")
    model.play(Answer((Call("write", '{"path": "half.md", "content": "Half"}'),)) + cut, send("End"))
    chat.ask("go")
    assert "output limit cut this call off" in model.requests[1].results[0]
    assert not (chat.memory / "half.md").exists()


def test_invalid_arguments_again_and_again_end_the_turn(chat, model):
    model.script = lambda _: Answer((Call("channel_send", '{"a":'),))
    chat.ask("go")
    assert (codes(chat), len(model.requests)) == (["repeated-call"], 4)  # The last asks for text alone.


def test_a_stuck_model_is_still_asked_for_text_when_a_compaction_comes_first(chat, model):
    stuck = call("read", path="nope")
    model.play(stuck, stuck, text("words " * 7400) + stuck, text("Notes"), text("Hi"))
    assert chat.ask("hello") == ["Hi"]
    assert model.requests[-1].tools == []
    assert "Older messages were cut" in model.requests[-1].text


def test_only_the_latest_spilled_results_are_kept(chat, model, home, monkeypatch):
    monkeypatch.setattr("botharness.engine.sessions.calls._MOST_SPILLED", 2)
    for number in range(4):
        (chat.memory / "list.txt").write_text(f"match {number} {'.' * 60}\n" * 250)
        model.play(call("grep", pattern="match"), send("End"))
        chat.ask("go")
    kept = [file.read_text() for file in (home / "bots" / chat.slug / "spill").glob("*/*")]
    assert sorted("match 3" in each for each in kept) == [False, True]


def test_an_outage_leaves_one_row_however_many_schedules_fire_in_it(chat, model):
    model.script = lambda _: fail(503)
    schedule = create(chat, {"cron": "0 0 29 2 *", "timeZone": "UTC"})
    for _ in range(2):
        on(chat, "scheduleRunNow", schedule)
        wait_out_retries(chat)
    assert (len(model.requests), codes(chat)) == (20, ["model-unavailable"])
    chat.say("hello?")
    wait_out_retries(chat)
    assert codes(chat) == ["model-unavailable"] * 2
