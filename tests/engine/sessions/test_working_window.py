"""The prompt is as small as cost calls for, and as the Human asks."""

import pytest

from botharness.testing import Chat, Gate, call, fail, send, text, wait_for
from tests.engine.sessions.windows import answering, is_summary
from tests.hosts import HostThread

LONG = "lorem ipsum " * 1000
HOUR = 3600


@pytest.fixture(autouse=True)
def _answers(model):
    model.script = answering(text("THE-SUMMARY"), limit=10**7)


def talk(chat):
    for body in ("THE-FIRST", LONG, LONG, LONG, LONG, "THE-LAST"):
        chat.ask(body)


@pytest.mark.parametrize(("asked_for", "compacts"), [("", True), ("500000", False)])
def test_a_huge_window_is_filled_only_if_the_user_asks(home, model, clock, monkeypatch, asked_for, compacts):
    monkeypatch.setattr("botharness.models.windows.Windows.told", lambda *_: 1_000_000)
    with HostThread(home, model.environment | {"BOTHARNESS_CONTEXT_TOKENS": asked_for}, clock) as host:
        chat = Chat(host)
        for _ in range(11):
            chat.ask(LONG * 3)
    assert any(map(is_summary, model.requests)) == compacts


def test_a_long_history_is_summarised_by_the_first_message_after_a_pause(chat, model, clock):
    talk(chat)
    clock.advance(HOUR - 1)
    chat.ask("soon after")
    clock.advance(HOUR)
    assert chat.ask("much later") == ["OK"]
    *before, review, summary, answer = model.requests
    assert all(request.tools for request in before)
    assert "THE-FIRST" in review.text
    assert "THE-FIRST" in summary.text
    assert [word in answer.text for word in ("THE-FIRST", "THE-SUMMARY", "THE-LAST")] == [False, True, True]
    assert answer.size < before[-1].size / 4


def test_a_pause_cuts_neither_a_short_history_nor_one_that_gets_no_summary(chat, model, clock):
    chat.ask("hello")
    clock.advance(HOUR)
    talk(chat)
    assert all(request.tools for request in model.requests)
    model.script = answering(fail(400), limit=10**7)
    clock.advance(HOUR)
    assert chat.ask("later") == ["OK"]
    assert "THE-FIRST" in model.requests[-1].text


def test_compacting_at_will_asks_for_no_answer(host, chat, model):
    talk(chat)
    host.call("conversationCompact", slug=chat.slug)
    chat.wait_until_idle()
    assert is_summary(model.requests[-1])
    assert "summarised" in chat.messages()[-1]["body"]
    chat.ask("next")
    assert [word in model.requests[-1].text for word in ("THE-FIRST", "THE-SUMMARY", "THE-LAST")] == [False, True, True]


def test_starting_afresh_keeps_memory_and_the_log(host, chat, model):
    model.script = answering(text("THE-SUMMARY"), review=text("NOTE: Keep replies in French"))
    chat.ask("Keep replies in French. The parcel is at the kiosk.")
    host.call("conversationRestart", slug=chat.slug)
    chat.wait_until_idle()
    assert (len(model.requests), chat.messages()[-1]["author"]["kind"]) == (2, "system")
    model.play(call("recall", query="parcel"), send("OK"))
    chat.ask("Bonjour")
    assert "Keep replies in French" in model.requests[2].text
    assert "kiosk" not in model.requests[2].text
    assert "kiosk" in model.requests[3].results[0]


def test_starting_afresh_before_any_message_calls_no_model(host, chat, model):
    host.call("conversationRestart", slug=chat.slug)
    chat.wait_until_idle()
    assert (model.requests, len(chat.messages("system"))) == ([], 1)


def test_a_request_in_hand_is_still_answered_after_starting_afresh(host, chat, model):
    gate = Gate()
    model.play(gate + call("glob", pattern="*"), send("Done"))
    chat.say("THE-REQUEST")
    wait_for(lambda: model.requests)
    host.call("conversationRestart", slug=chat.slug)
    gate.open()
    chat.wait_for_reply("Done")
    assert "new conversation" in model.requests[1].text
    assert "THE-REQUEST" in model.requests[1].text
