"""The gate, through the Browser's tool that starts no browser: listing tabs."""

import asyncio
import json

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, call, send, sleep, wait_for
from tests.support import decide
from tests.tools.browser.surfer import Surfer
from tests.tools.web.calling import error_of, run


@pytest.fixture
def bot(host, model):
    return Surfer(host, model)


def pending(bot):
    return bot.host.call("decisionsPending", slug=bot.slug)["decisions"]


def test_without_access_the_tools_are_neither_named_nor_run(host, model, chat):
    seen = []
    model.play(lambda got: seen.append(json.dumps(got.body)) or send("Hello."))
    chat.ask("Hello")
    assert "browser_" not in seen[0].lower()
    assert "browser_open" not in run(chat, model, "tool_help", query="browser")
    assert error_of(run(chat, model, "browser_tabs")) == "no-access"

    host.call("handAccessSet", slug=chat.slug, hand="browser", access=True)
    model.play(lambda got: seen.append(json.dumps(got.body)) or send("Hello."))
    chat.ask("Hello")
    assert "browser_observe" in seen[1]
    run(chat, model, "tool_help", query="browser_open")
    assert "new_tab" in json.dumps(model.requests[-1].body["tools"])
    assert error_of(run(Chat(host, "Birch"), model, "browser_tabs")) == "no-access"


def test_each_session_asks_once_and_again_after_a_restart_or_a_revocation(host, model, bot):
    assert "No tab is open" in bot.first("tabs")
    assert "No tab is open" in bot.do("tabs")
    host.restart()
    bot.first("tabs")
    bot.hand("handAccessSet", access=False)
    bot.hand("handAccessSet", access=True)
    bot.first("tabs")

    results, orders = [], [call("create_assignment", purpose="Look around")]

    def script(request):
        if "report_to_orchestrator" not in json.dumps(request.body["tools"]):
            return orders.pop() if orders else sleep()
        results.extend(request.results)
        return call("report_to_orchestrator", state="completed", summary="Done") if results else call("browser_tabs")

    model.script = script
    bot.say("Delegate it.")
    wait_for(lambda: pending(bot))
    host.call("browserChoose", slug=bot.slug, target="managed", profile="other")
    assert error_of(wait_for(lambda: results)[0]) == "revoked"
    bot.wait_until_idle()


def test_a_change_of_target_cancels_the_card_and_outdates_a_saved_rule(host, model, bot):
    bot.do("tabs")
    host.call("browserChoose", slug=bot.slug, target="managed", profile="work")
    assert pending(bot) == []
    with pytest.raises(Refusal, match="cancelled"):
        decide(bot, "allowed-once")

    bot.do("tabs")
    model.play(sleep())
    assert "“work”" in decide(bot, "allowed-always-all")["action"]
    bot.wait_until_idle()
    host.restart()
    assert "No tab is open" in bot.do("tabs")
    host.call("browserChoose", slug=bot.slug, target="managed", profile="bank")
    assert "pending" in bot.do("tabs")
    with pytest.raises(Refusal, match="profile"):
        host.call("browserChoose", slug=bot.slug, target="managed", profile="../bots")


def test_pause_holds_one_bot_outlives_a_restart_and_resume_wakes_it(host, model, bot):
    other = Surfer(host, model, "Birch")
    bot.hand("handPause")
    host.restart()
    assert bot.refused("tabs") == "paused"
    host.restart()
    assert "No tab is open" in other.first("tabs")

    woken = []
    model.play(lambda got: woken.append(got.messages[-1]["content"]) or sleep())
    bot.hand("handResume")
    bot.hand("handResume")
    assert "handed the Browser back" in bot.finish(woken)
    assert [(action, outcome) for action, _, outcome in bot.audit()] == [
        ("access-on", "ok"),
        ("pause", "ok"),
        ("browser_tabs", "paused"),
        ("resume", "ok"),
    ]


def test_the_viewer_needs_a_login_and_access(host, bot):
    async def refusal():
        async with bot.viewer("1") as viewer:
            return (await viewer.receive_json())["code"]

    assert host.http("GET", f"/api/botharness/hands/view?hand=browser&slug={bot.slug}").status == 401
    assert asyncio.run(refusal()) == "not-found"
    bot.hand("handAccessSet", access=False)
    assert asyncio.run(refusal()) == "no-access"
