"""A model that sends nothing is reported, never cut off, and can be left at once."""

import pytest

from botharness.testing import Gate, send, wait_for
from tests.bots.plans.routes import asked, give_plan, route


@pytest.fixture
def silent(chat, model, monkeypatch):
    """The gate behind which the first request waits, once the Bot says that it is slow."""
    monkeypatch.setattr("botharness.engine.sessions.silence.NOTICE_SECONDS", 0.2)
    monkeypatch.setattr("botharness.engine.sessions.asking._GRACE_SECONDS", 0.1)
    give_plan(chat, route(model, "own"))
    model.play((gate := Gate()) + send("First"), send("Second"))
    chat.say("hi")
    wait_for(
        lambda: model.requests and chat.host.call("activitySnapshot")["bots"][0]["orchestrator"].get("code") == "slow"
    )
    yield gate
    gate.open()


def test_a_slow_model_is_waited_for_although_other_settings_are_saved(chat, model, silent):
    give_plan(chat, route(model, "own"), fallbacks=[route(model, "spare")])
    silent.open()
    chat.wait_for_reply("First")
    assert asked(model) == ["own"]


def test_retry_asks_again(chat, model, silent):
    chat.host.call("turnRetry", slug=chat.slug)
    chat.wait_for_reply("Second")
    assert asked(model) == ["own", "own"]


def test_choosing_another_model_frees_the_bot(chat, model, silent):
    give_plan(chat, route(model, "other"))
    chat.wait_for_reply("Second")
    assert asked(model) == ["own", "other"]
