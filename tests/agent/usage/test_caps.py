import sys

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, call, send, sleep, wait_for
from tests.agent.usage.spending import costing, run_on, using
from tests.bots.plans.routes import give_plan, route


def set_cap(chat, dollars):
    chat.host.call("spendCapSet", slug=chat.slug, dollars=dollars)


def cap_of(chat):
    return chat.host.call("spendCap", slug=chat.slug).get("cap")


@pytest.fixture
def capped(chat, model):
    """Has spent $1.20 of its $1, and has one message waiting."""
    run_on(chat, model)
    set_cap(chat, 1)
    model.play(costing(send("First"), 0.6), costing(send("Second"), 0.6), send("Later"))
    assert chat.ask("one") + chat.ask("two") == ["First", "Second"]
    wait_for(lambda: chat.messages("system"))
    assert chat.ask("three") == []
    return chat


def test_a_capped_bot_keeps_its_mail_through_a_restart_and_carries_on_at_midnight(capped, host, model, clock):
    host.restart()
    assert capped.ask("four") == []
    assert cap_of(capped) == {"dollars": 1, "spentToday": pytest.approx(1.2), "reached": True, "degraded": False}
    assert len(model.requests) == 2

    assert host.call("cappedBots")["slugs"] == [capped.slug]
    wait_for(lambda: clock.sleeps)
    assert clock.sleeps[0] <= 60, "a longer sleep would not count the time that a laptop is shut"
    clock.advance(25 * 3600)
    capped.wait_for_reply("Later")
    assert "three" in model.requests[2].input
    assert "four" in model.requests[2].input
    (notice,) = capped.messages("system")
    assert "$1.20 today" in notice["body"]
    assert not cap_of(capped)["reached"]
    assert host.call("cappedBots")["slugs"] == []


def test_a_cap_and_the_overview_follow_the_humans_day(host, chat, model):
    host.call("timeZoneSet", timeZone="Pacific/Pago_Pago")
    run_on(chat, model)
    set_cap(chat, 1)
    model.play(costing(send("Dear"), 2), send("Later"))
    chat.ask("one")
    assert chat.ask("two") == []
    before = host.call("channelActivityToday")["day"]
    host.call("timeZoneSet", timeZone="Pacific/Kiritimati")  # 25 hours ahead.
    chat.wait_for_reply("Later")
    assert host.call("channelActivityToday")["day"] == host.call("overviewMemory")["days"][-1] > before


def test_a_host_that_was_off_at_midnight_carries_on_when_it_starts(capped, host, clock):
    host.stop()
    clock.advance(3 * 86_400)
    host.start()
    capped.wait_for_reply("Later")


@pytest.mark.parametrize("dollars", [5, None])
def test_raising_or_removing_the_cap_lifts_it(capped, dollars):
    set_cap(capped, 1.1)
    assert cap_of(capped)["reached"]
    set_cap(capped, dollars)
    capped.wait_for_reply("Later")
    assert len(capped.messages("system")) == 1


def test_a_new_cap_counts_what_was_spent_before_it_and_holds_only_its_bot(host, chat, model):
    run_on(chat, model)
    model.play(costing(send("Dear"), 2), send("Free"))
    chat.ask("one")
    set_cap(chat, 2)
    assert chat.ask("two") == []
    assert Chat(host, "Other").ask("hi") == ["Free"]


def test_the_cap_stops_an_assignment_between_steps_and_it_goes_on_afterwards(chat, model):
    run_on(chat, model)
    set_cap(chat, 1)
    gate = Gate()
    answers = {
        False: iter([call("create_assignment", purpose="Job") + send("Started"), send("Finished")]),
        True: iter(
            [
                costing(call("write", path="a", content="a"), 2),
                gate + call("write", path="b", content="b"),
                call("report_to_orchestrator", state="completed", summary="Done"),
            ]
        ),
    }
    model.script = lambda request: next(answers[request.is_assignment], sleep())
    chat.say("work")
    wait_for(lambda: chat.messages("system"))
    gate.open()
    chat.wait_until_idle()
    assert sum(request.is_assignment for request in model.requests) <= 2
    assert chat.replies() == ["Started"]

    set_cap(chat, 10)
    chat.wait_for_reply("Finished")


def test_an_idle_week_under_a_cap_costs_nothing_and_sets_no_timer(host, chat, model, clock):
    timers = clock.sleeps
    set_cap(chat, 1)
    assert clock.sleeps == timers
    clock.advance(7 * 86_400)
    assert host.call("profileUsage", slug=chat.slug)["usage"]["allTime"]["requests"] == 0
    assert model.requests == []


def test_models_that_a_cap_cannot_count_are_named(host, chat, model):
    assert host.call("unpricedModels", slug=chat.slug)["models"] == ["compatible:scripted"]
    give_plan(chat, route(model, "gpt-4o"), fallbacks=[route(model, "homemade"), {"provider": "ollama", "model": "x"}])
    assert host.call("unpricedModels", slug=chat.slug)["models"] == ["compatible:homemade"]


def test_the_default_cap_holds_for_a_model_that_has_no_list_price_but_tells_its_charge(host, chat, model):
    model.play(using(send("Done"), 10, 5, cost=21))
    assert chat.ask("one") == ["Done"]
    assert chat.ask("two") == []
    assert host.call("cappedBots")["slugs"] == [chat.slug]
    assert len(model.requests) == 1


def test_requests_are_priced_in_the_background_before_the_next_would_wait_for_it(host, chat, model):
    run_on(chat, model)
    model.play(using(send("Small"), 1000, 10), using(send("Large"), 100_000, 10))
    chat.ask("one")
    assert len(host.query("SELECT * FROM usage_to_price")) == 1
    chat.ask("two")
    wait_for(lambda: not host.query("SELECT * FROM usage_to_price"))


def test_a_pricing_failure_is_told_and_loses_nothing(host, chat, model, monkeypatch):
    run_on(chat, model)
    model.play(costing(send("Dear"), 2))
    with monkeypatch.context() as patched:
        patched.setattr(sys, "executable", "false")
        set_cap(chat, 1)
        chat.ask("one")
        assert cap_of(chat)["degraded"]
        assert host.call("profileUsage", slug=chat.slug)["status"] == "degraded"
    assert cap_of(chat) == {"dollars": 1, "spentToday": pytest.approx(2), "reached": True, "degraded": False}


@pytest.mark.parametrize("dollars", [0, -1, 1e99, "5"])
def test_a_senseless_cap_is_refused(chat, dollars):
    with pytest.raises(Refusal, match=r"(?i)dollars"):
        set_cap(chat, dollars)
    assert cap_of(chat)["isDefault"]


def test_a_bot_has_the_default_cap_until_it_is_given_its_own(host, chat, model):
    run_on(chat, model)
    model.script = lambda _: costing(send("Dear"), 12)
    assert [chat.ask(each) for each in "123"] == [["Dear"], ["Dear"], []]
    assert "the daily cap that they share is $20.00" in chat.messages("system")[0]["body"]
    host.call("defaultSpendCapSet", dollars=30)
    wait_for(lambda: len(chat.replies()) == 3)
    assert chat.ask("4") == []
    set_cap(chat, None)
    wait_for(lambda: len(chat.replies()) == 4)
    assert (cap_of(chat), host.call("defaultSpendCap")) == (None, {"dollars": 30})


def test_bots_share_the_profiles_cap_unless_they_have_their_own(host, chat, model, clock):
    second, own, idle = (Chat(host, name) for name in ("Second", "Own", "Idle"))
    for each in (chat, second, own):
        run_on(each, model)
    set_cap(own, 100)
    model.script = lambda _: costing(send("Dear"), 12)
    assert [each.ask("Go") for each in (own, own, chat, second, chat, second, own)] == [["Dear"]] * 4 + [
        [],
        [],
        ["Dear"],
    ]
    assert (cap_of(idle)["spentToday"], cap_of(own)["spentToday"]) == (pytest.approx(24), pytest.approx(36))
    assert [len(each.messages("system")) for each in (chat, second, own, idle)] == [1, 1, 0, 0]
    give_plan(idle, {**route(model, "small"), "provider": "vllm"})
    assert idle.ask("A local model costs nothing") == ["Dear"]
    give_plan(second, {**route(model, "small"), "provider": "vllm"})
    wait_for(lambda: len(second.replies()) == 2)
    host.call("spendCapShare", slug=own.slug)
    assert (own.ask("Go"), cap_of(idle)["spentToday"]) == ([], pytest.approx(60))
    clock.advance(25 * 3600)
    wait_for(lambda: (len(chat.replies()), len(own.replies())) == (2, 4))


@pytest.mark.parametrize("assignments", [0, 3])
def test_a_cap_holds_to_within_one_request_however_fast_they_come(chat, model, assignments):
    run_on(chat, model)
    set_cap(chat, 1)
    starts = [call("create_assignment", purpose=f"Job {n}") for n in range(assignments)]

    def script(request):
        if len(model.requests) == 1 and starts:
            return costing(sum(starts[1:], starts[0]), 0.3)
        return costing(call("read", path=f"missing-{len(model.requests)}"), 0.3)

    model.script = script
    chat.say("go")
    wait_for(lambda: chat.messages("system"), seconds=30)
    chat.wait_until_idle()
    assert cap_of(chat)["spentToday"] == pytest.approx(1.2)
