import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from botharness.agent.usage.days import day_of, end_of
from botharness.agent.usage.price_list import Billable, dollars
from botharness.core.errors import Refusal
from botharness.core.migrations import open_read_only
from botharness.core.transaction import Reader
from botharness.models.interface import Route, Usage
from botharness.models.providers import PROVIDERS
from botharness.models.routes import make_route
from botharness.testing import Chat, Gate, call, fail, send, sleep, wait_for
from tests.agent.usage.spending import costing, run_on, usage_of, using
from tests.bots.plans.routes import give_plan, route

DAY = 86_400


def by_name(shares, figure="tokens"):
    return {share["name"]: share["totals"].get(figure) for share in shares}


def test_tokens_cache_ratio_and_cost_add_up(chat, model):
    run_on(chat, model)
    model.play(
        using(send("a"), 1000, 100, cached=0), using(send("b"), 3000, 100, cached=1000), using(send("c"), 500, 0)
    )
    for body in "abc":
        chat.ask(body)
    usage = usage_of(chat)
    assert usage["totals"] == {
        "requests": 3,
        "failed": 0,
        "unreported": 0,
        "unpriced": 0,
        "tokens": 4700,
        "input": 4500,
        "cachedInput": 1000,
        "output": 200,
        "cacheRatio": 0.25,  # The third request did not say what was cached, so it is in neither term.
        "cost": pytest.approx((3500 * 2.5 + 1000 * 1.25 + 200 * 10) / 1e6),
    }
    assert usage_of(chat) == usage
    assert [day["totals"]["requests"] for day in usage["days"]] == [0] * 6 + [3]


def test_unknown_is_not_zero(chat, model):
    model.play(using(send("a")), using(send("b"), -5, 2**62), using(send("c"), 10, 5))
    chat.ask("a")
    chat.ask("b")
    assert usage_of(chat)["totals"] == {"requests": 2, "failed": 0, "unreported": 2, "unpriced": 0}
    chat.ask("c")
    totals = usage_of(chat)["totals"]
    assert (totals["tokens"], totals["unpriced"], totals.get("cost"), totals.get("cacheRatio")) == (15, 1, None, None)


def test_each_request_is_priced_at_its_own_tier(chat, model):
    run_on(chat, model, "gemini-1.5-pro")  # $1.25 a million, and $2.50 for a prompt of over 128,000.
    model.script = lambda _: using(send("a"), 80_000, 0)
    for body in "abc":
        chat.ask(body)
    assert usage_of(chat)["totals"]["cost"] == pytest.approx(0.3)


def test_a_price_follows_the_seller_the_hour_and_the_size():
    def price(provider, model, prompt=100_000, hour=12, address=None):
        return dollars(Billable(Route(provider, model, address), Usage(prompt), datetime(2027, 1, 4, hour, tzinfo=UTC)))

    assert price("deepseek", "deepseek-flash", hour=2) == 2 * price("deepseek", "deepseek-flash")
    assert price("google", "gemini-1.5-pro", 300_000) == pytest.approx(6 * price("google", "gemini-1.5-pro"))
    assert price("compatible", "llama-3.3-70b-versatile", address="https://api.groq.com/openai/v1") > 0
    assert price("openrouter", "openrouter/auto") is None
    assert price("anthropic", "a-later-model") == price("anthropic", PROVIDERS["anthropic"].default_model)


def test_every_vendor_has_a_price_for_its_default_model():
    routes = [
        make_route(each.id, "", None)
        for each in PROVIDERS.values()
        if each.kind in ("hosted", "cloud") and each.default_model
    ]
    unpriced = [each.model for each in routes if not dollars(Billable(each, Usage(1000), datetime.now(UTC)))]
    assert unpriced == ["openrouter/auto"]


@pytest.mark.parametrize(
    ("told", "cost"),
    [
        ({"cost": 0.5, "is_byok": False, "cost_details": {"upstream_inference_cost": 0.5}}, 0.5),
        ({"cost": 0.1, "is_byok": True, "cost_details": {"upstream_inference_cost": 2}}, 2.1),
        ({"cost": 0}, 0),
        ({"cost": -1}, 0.01),
        ({"cost": {"total_cost": 3}}, 0.01),
    ],
)
def test_what_a_gateway_says_it_charged_counts_over_the_list_price(chat, model, told, cost):
    run_on(chat, model)
    model.play(using(send("a"), 0, 1000, **told))
    chat.ask("a")
    assert usage_of(chat)["totals"]["cost"] == pytest.approx(cost)


def test_a_model_on_this_machine_costs_nothing(chat, model):
    give_plan(chat, route(model, "gpt-4o") | {"provider": "lmstudio"})
    chat.ask("hi")
    assert usage_of(chat, price=False)["totals"]["cost"] == 0


def test_each_attempt_counts_for_its_own_role_and_model(chat, model):
    spare, small = route(model, "spare"), {"route": route(model, "small")}
    give_plan(chat, route(model, "broken"), fallbacks=[spare])
    model.play(fail(401), send("Hi"))
    chat.ask("hi")
    usage = usage_of(chat, price=False)
    assert by_name(usage["models"]) == {"spare": 110, "broken": None}
    assert by_name(usage["models"], "failed") == {"spare": 0, "broken": 1}

    give_plan(chat, spare, assignments=[small])
    answers = iter([call("create_assignment", purpose="Job") + send("Started")])
    done = call("report_to_orchestrator", state="completed", summary="Done")
    model.script = lambda request: done if request.is_assignment else next(answers, sleep())
    chat.ask("work")
    assert usage_of(chat, price=False)["totals"]["requests"] == len(model.requests)
    assert usage_of(chat, role="assignment", price=False)["allTime"]["tokens"] == 110


def test_filters_bound_the_days_and_all_time_ignores_only_dates(host, chat, model, clock):
    model.script = lambda _: send("Hi")
    first = clock.now().astimezone().date()
    chat.ask("old")
    clock.advance(30 * DAY)
    chat.ask("new")
    run_on(chat, model, "other")
    chat.ask("new")
    Chat(host, "Other").ask("not mine")

    def requests(**filters):
        usage = usage_of(chat, price=False, **filters)
        return usage["totals"]["requests"], usage["allTime"]["requests"]

    assert requests() == (2, 3)
    assert requests(days=182) == (3, 3)
    assert requests(model="scripted") == (1, 2)
    assert requests(provider="deepseek") == requests(role="subagent") == requests(model="' OR 1 --") == (0, 0)
    assert requests(fromDay=str(first), toDay=str(first)) == (1, 3)
    assert usage_of(chat, model="other", price=False)["choices"]["models"] == ["other", "scripted"]

    today = clock.now().astimezone().date()
    for bad in (
        {"days": 183},
        {"fromDay": str(today - timedelta(182))},
        {"fromDay": str(today + timedelta(1))},
        {"toDay": str(today + timedelta(1))},
        {"toDay": "0001-01-01"},
        {"fromDay": "2026-02-30"},
        {"role": "boss"},
    ):
        with pytest.raises(Refusal) as refused:
            usage_of(chat, **bad)
        assert refused.value.code == "invalid-input", bad


def test_a_kill_neither_loses_nor_doubles_a_count(host_process, model):
    model.play(send("One", then_sleep=False), Gate() + send("Never"), send("Two"))
    chat = Chat(host_process)
    chat.say("hi")
    wait_for(lambda: len(model.requests) == 2)
    host_process.kill()
    host_process.start()
    chat.wait_for_reply("Two")
    assert usage_of(chat, price=False)["totals"]["tokens"] == 220


def test_a_backlog_is_priced_newest_first_without_holding_up_the_answer(chat, model, monkeypatch):
    monkeypatch.setattr("botharness.agent.usage.meter.BATCH_SIZE", 1)
    chat.host.call("defaultSpendCapSet", dollars=None)
    run_on(chat, model)
    model.play(*(costing(send("Hi"), dollars) for dollars in [100, 100] + [1] * 10))
    for _ in range(12):
        chat.ask("hi")
    first = chat.host.call("profileUsage", slug=chat.slug)
    assert (first["status"], first["usage"]["totals"]["cost"]) == ("reconciling", 10)
    wait_for(lambda: usage_of(chat, price=False)["totals"]["cost"] == 210)


def test_the_host_never_loads_the_price_table(tmp_path):
    program = """
import pathlib, sys
from botharness.testing import Chat, ScriptedModel, running_host
with ScriptedModel() as model, running_host(pathlib.Path(sys.argv[1]), model.environment) as host:
    chat = Chat(host)
    chat.ask("hi")
    print([host.call("profileUsage", slug=chat.slug, price=price)["status"] for price in (False, True, False)])
print("genai_prices" in sys.modules)"""
    output = subprocess.check_output([sys.executable, "-c", program, tmp_path / "profile"], text=True)
    assert output.splitlines() == ["['reconciling', 'ready', 'ready']", "False"]


def test_a_day_is_the_humans_and_is_not_24_hours_when_the_clocks_change(host, home):
    host.call("timeZoneSet", timeZone="America/New_York")
    with closing(open_read_only(home / "botharness.db")) as connection:
        db = Reader(connection)
        starts = [datetime(2027, *day, tzinfo=UTC) for day in ((3, 14, 5), (11, 7, 4))]
        assert [(end_of(db, day_of(db, start)) - start).total_seconds() / 3600 for start in starts] == [23, 25]
