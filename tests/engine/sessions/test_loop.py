import json
import re

import pytest

from botharness.testing import Answer, Gate, call, fail, raw, send, sleep, text, wait_for
from botharness.testing.answers import Call


def test_an_idle_bot_makes_no_request_and_holds_no_timer(host, chat, model, clock):
    model.play(send("Hi"))
    chat.ask("hello")
    clock.advance(7 * 24 * 3600)
    host.restart()
    assert (len(model.requests), clock.sleeps, chat.state()) == (1, [], "idle")


def test_the_prompt_only_grows_at_its_end_whatever_changes(host, chat, model, clock, tmp_path):
    model.play(call("write", path="MEMORY.md", content="Likes tea."), send("1"), send("2"))
    chat.ask("remember tea")
    host.call("channelMarkRead", channelId=chat.channel_id, messageId=chat.messages()[-1]["id"])
    chat.grant(tmp_path / "project")
    host.call("update", slug=chat.slug, patch={"displayName": "Renamed", "persona": "Speak in verse."})
    clock.advance(600)
    host.restart()
    chat.ask("again")
    for before, after in zip(model.requests, model.requests[1:], strict=False):
        # As text, since a cache also misses when keys change their order.
        assert json.dumps(after.body["tools"]) == json.dumps(before.body["tools"])
        assert json.dumps(after.messages[: len(before.messages)]) == json.dumps(before.messages)
    for news in ("Renamed", "Speak in verse.", str(tmp_path / "project")):
        assert news in model.requests[-1].input


@pytest.mark.parametrize("first_call", [call("tool_help", query="schedules"), call("bot_schedule_list")])
def test_hidden_tools_are_named_and_run_whether_or_not_they_were_looked_up(chat, model, first_call):
    model.play(first_call, call("bot_schedule_list"), send("End"))
    chat.ask("go")
    first, declared, ran = model.requests
    assert re.search("tool_help.*(schedules|bot_schedule_list)", first.text)
    assert "bot_schedule_list" not in first.tools
    assert {"bot_schedule_list", "bot_schedule_delete"} <= set(declared.tools)
    assert "error" not in declared.results[0]
    assert ran.results == ["[]"]


@pytest.mark.parametrize(
    ("bad", "code"),
    [
        (Answer((Call("channel_send", '{"body":'),)), "invalid-input"),
        (Answer((Call("channel_send", "[]"),)), "invalid-input"),
        (Answer((Call("channel_send", "null"),)), "invalid-input"),
        (Answer((Call("channel_send", ""),)), "invalid-input"),
        (call("channel_send", body="x", surprise=1), "invalid-input"),
        (call("channel_send", body=" "), "invalid-input"),
        (call("no_such_tool"), "unknown-tool"),
        (call("report_to_orchestrator", state="completed", summary="x"), "unknown-tool"),
    ],
)
def test_a_bad_call_goes_back_to_the_model(chat, model, bad, code):
    model.play(bad, send("End"))
    assert chat.ask("go") == ["End"]
    assert json.loads(model.requests[1].results[0])["error"] == code


def test_quoted_values_and_nulls_are_taken_as_meant(chat, model):
    model.play(call("channel_send", body="Hi", then_sleep="true", reply_to=None, channel_id=""))
    assert chat.ask("go") == ["Hi"]
    assert len(model.requests) == 1


def test_a_turn_does_not_end_on_a_failure_that_the_model_has_not_seen(chat, model):
    model.play(call("edit", path="missing.md", old="a", new="b") + send("Saved"), send("Sorry, it was not"))
    assert chat.ask("save it") == ["Saved", "Sorry, it was not"]


@pytest.mark.parametrize(("repeated", "requests"), [(call("read", path="nope"), 4), (send("x", then_sleep=False), 12)])
def test_a_model_that_repeats_itself_is_stopped_with_a_row(chat, model, repeated, requests):
    model.script = lambda _: repeated
    chat.ask("go")
    assert [row["card"]["code"] for row in chat.messages("system")] == ["repeated-call"]
    assert len(model.requests) == requests
    assert model.requests[-1].tools == [], "The last asks for text alone."


def test_stop_ends_a_turn_at_once_and_the_next_one_works(host, chat, model):
    model.play(Gate() + send("Never"), send("Fresh"))
    chat.say("slow job")
    wait_for(lambda: model.requests)
    host.call("turnStop", slug=chat.slug)
    chat.wait_until_idle()
    host.call("turnStop", slug=chat.slug)
    assert chat.ask("something else") == chat.replies() == ["Fresh"]
    assert "stopped" in model.requests[1].input


HALF_A_CALL = {"choices": [{"delta": {"tool_calls": [{"id": "1", "function": {"name": "sleep", "arguments": "{"}}]}}]}


@pytest.mark.parametrize(
    "fault", [fail(429), fail(503), raw(HALF_A_CALL), raw(HALF_A_CALL, {"error": {"message": "Overloaded"}})]
)
def test_a_passing_fault_is_retried_visibly_and_leaves_nothing_in_the_history(host, chat, model, clock, fault):
    model.play(fault, send("Answer"))
    chat.say("question")
    wait_for(lambda: clock.sleeps)
    assert host.call("activitySnapshot")["bots"][0]["orchestrator"]["code"] == "retrying"
    clock.advance(1)
    chat.wait_until_idle()
    assert [message["body"] for message in chat.messages()] == ["question", "Answer"]
    assert model.requests[1].messages == model.requests[0].messages


def test_retries_obey_retry_after_and_end_in_one_row(chat, model, clock):
    model.script = lambda _: fail(429, headers={"Retry-After": "90"})
    chat.say("question")
    while wait_for(lambda: chat.messages("system") or 90 in clock.sleeps) is True:
        clock.advance(90)
    assert [row["card"]["code"] for row in chat.messages("system")] == ["model-busy"]


def test_a_lasting_fault_leaves_one_row_and_retry_answers_the_kept_input(host, chat, model):
    model.script = lambda _: fail(401, f"Bad key {model.API_KEY}")
    chat.ask("question")
    (row,) = chat.messages("system")
    assert row["card"] == {"kind": "failure", "code": "model-auth", "botSlug": chat.slug}
    assert "Bad key [redacted]" in row["body"]
    host.restart()
    assert len(model.requests) == 1

    model.play(sleep(), text("Hm") + send("Answer"))
    for _ in range(2):
        host.call("turnRetry", slug=chat.slug)
    chat.wait_until_idle()
    assert "unanswered" in model.requests[2].results[0]
    assert chat.replies() == ["Answer"]
    assert len(model.requests) == 3


@pytest.mark.parametrize(
    "cycle",
    [
        (call("edit", path="SOUL.md", old="no", new="x"), call("read", path="SOUL.md")),
        (send("x", then_sleep=False), call("glob", pattern="*")),
    ],
)
def test_a_model_that_alternates_between_two_dead_ends_is_stopped_too(chat, model, cycle):
    model.play(*cycle * 50)
    chat.ask("go")
    assert [row["card"]["code"] for row in chat.messages("system")] == ["repeated-call"]
    assert len(model.requests) < 15
