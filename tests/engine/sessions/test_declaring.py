"""A tool beyond the everyday ones is declared from the moment that the model may want it."""

import json

import pytest

from botharness.testing import Chat, call, fail, text
from tests.engine.sessions.windows import answering, fill, small_host

LOOK_UP = call("tool_help", query="bot_schedule_create")


def gained(chat, model, *calls):
    model.play(*calls, text("Done."))
    assert chat.ask("Go") == ["Done."]
    return set(model.requests[-1].tools) - set(model.requests[0].tools)


@pytest.mark.parametrize(
    "step",
    [
        LOOK_UP,
        call("tool_help", query="schedules"),
        call("tool_help", query="delete a schedule"),
        call("bot_schedule_list"),
        call("bot_schedule_create"),
    ],
    ids=["by name", "by family", "by words", "called", "called wrongly"],
)
def test_a_family_is_declared_once_it_is_looked_up_or_called(chat, model, step):
    assert {"bot_schedule_create", "bot_schedule_delete"} <= gained(chat, model, step)


def test_declaring_only_appends_and_only_once(chat, model):
    gained(chat, model, LOOK_UP, LOOK_UP)
    first, second, third = (request.body["tools"] for request in model.requests)
    assert (second[: len(first)], third) == (first, second)


def test_a_refusal_declares_the_tool_that_it_names(chat, model, tmp_path):
    assert "request_workspace_grant" in gained(chat, model, call("read", path=str(tmp_path / "elsewhere.txt")))


@pytest.mark.parametrize("step", [call("tool_call", name="goal_create"), call("tool_help", query="zzzz")])
def test_an_unknown_name_is_refused_and_declares_nothing(chat, model, step):
    assert gained(chat, model, step) == set()
    assert json.loads(model.requests[-1].results[0])["error"] == "unknown-tool"


def test_a_tool_of_another_role_is_not_to_be_had(chat, model):
    report = call("report_to_orchestrator", state="completed", summary="x")
    assert "report_to_orchestrator" not in gained(
        chat, model, call("tool_help", query="report_to_orchestrator"), report
    )
    assert json.loads(model.requests[-1].results[0])["error"] == "unknown-tool"


def test_naming_an_everyday_tool_declares_its_rarer_arguments(chat, model):
    gained(chat, model, call("tool_help", query="channel_send"))
    before, after = (
        next(each["function"] for each in request.body["tools"] if each["function"]["name"] == "channel_send")
        for request in model.requests
    )
    assert ["reply_to" in each["parameters"]["properties"] for each in (before, after)] == [False, True]


def test_what_was_declared_stays_so_through_a_restart(host, chat, model):
    gained(chat, model, LOOK_UP)
    host.restart()
    gained(chat, model)
    assert model.requests[-1].body["tools"] == model.requests[1].body["tools"]


def test_a_compaction_keeps_a_tool_only_while_its_messages_speak_of_it(home, model, clock):
    with small_host(home, model, clock) as host:
        chat = Chat(host)
        gained(chat, model, LOOK_UP)
        model.script = answering(text("Notes"), otherwise=lambda _: text("OK"))
        fill(chat, model, 1)
        assert model.requests[-1].tools == model.requests[0].tools

        overflow = fail(400, "The maximum context length is exceeded.")
        steps = [call("bot_schedule_list"), overflow, text("None.")]
        model.script = answering(text("Notes"), otherwise=lambda _: steps.pop(0))
        assert chat.ask("List them") == ["None."]
        assert "bot_schedule_list" in model.requests[-1].tools
