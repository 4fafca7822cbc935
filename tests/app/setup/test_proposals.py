"""A Bot proposes, and nothing changes until the Human allows it."""

import json

import pytest

from botharness.testing import Chat, ScriptedModel, call, send, wait_for
from tests.hosts import HostThread
from tests.tools.mcp.support import KITCHEN


def propose(chat, model, tool, /, **arguments):
    """Returns the call's result."""
    model.play(call(tool, **arguments), send("Noted."))
    seen = len(model.requests)
    chat.ask("Please change that")
    return model.requests[seen + 1].results[0]


def waiting(host):
    return host.call("approvals")["approvals"]


def decide(chat, outcome="allowed-once"):
    """Returns what the card showed."""
    (card,) = waiting(chat.host)
    place = {"channelId": card["channelId"], "messageId": card["messageId"]}
    chat.host.call("toolApprovalDecide", **place, outcome=outcome)
    wait_for(lambda: not chat.host.call("decisionStatus", **place).get("running"))
    chat.wait_until_idle()
    return card["approval"]["detail"]


def state(chat):
    host, slug = chat.host, chat.slug
    bot = host.call("get", slug=slug)["bot"]
    return {
        "zone": host.call("timeZone")["timeZone"],
        "name": bot["displayName"],
        "description": bot.get("description", ""),
        "browser": host.call("handStatus", slug=slug, hand="browser")["access"],
        "computer": host.call("handStatus", slug=slug, hand="computer")["access"],
        "free": host.call("webAccess", slug=slug)["free"],
        "cap": host.call("spendCap", slug=slug).get("cap", {}).get("dollars"),
    }


@pytest.mark.parametrize(
    ("setting", "value", "shown", "changed"),
    [
        ("time_zone", " asia/tokyo", "Time zone: Europe/Paris → Asia/Tokyo", {"zone": "Asia/Tokyo"}),
        ("name", "小明", "Name: “Atlas” → “小明”", {"name": "小明"}),
        ("description", "Plans\ntrips", "Description: “” → “Plans trips”", {"description": "Plans trips"}),
        ("browser", "On", "Browser Access: off → on", {"browser": True}),
        ("computer", True, "Computer Access: off → on", {"computer": True}),
        ("web_fetch_without_asking", "yes", "Fetch without asking: off → on", {"free": True}),
        ("daily_cap", "$2.50", "Daily cap: $20.00 → $2.50", {"cap": 2.5}),
        ("daily_cap", 5, "Daily cap: $20.00 → $5.00", {"cap": 5}),
    ],
)
def test_a_setting_changes_as_its_card_said(host, chat, model, setting, value, shown, changed):
    host.call("timeZoneSet", timeZone="Europe/Paris")
    before = state(chat)
    propose(chat, model, "propose_setting", setting=setting, value=value)
    assert state(chat) == before
    assert decide(chat) == shown
    assert state(chat) == before | changed


def test_a_saved_mcp_server_is_turned_on_and_off(host, chat, model):
    host.call("mcpServersSave", config=json.dumps({"mcpServers": {"kitchen": KITCHEN}}))
    assert "Saved: kitchen" in propose(chat, model, "propose_setting", setting="enable_mcp_server", value="cellar")
    for setting, bots in (("enable_mcp_server", [chat.slug]), ("disable_mcp_server", [])):
        propose(chat, model, "propose_setting", setting=setting, value="kitchen")
        decide(chat)
        assert host.call("mcpServers")["servers"][0]["enabledFor"] == bots


def test_what_cannot_be_done_gets_no_card_and_a_refusal_that_helps(host, chat, model):
    for setting, value, advice in [
        ("full_access", "on", "These can: time_zone"),
        ("time_zone", "Mars", "such as Europe/Berlin"),
        ("browser", "maybe", "on or off"),
        ("browser", "off", "already off"),
        ("daily_cap", "-1", "US dollars, or none"),
        ("daily_cap", "nan", "US dollars, or none"),
        ("name", " ", "Give the Bot a name"),
        ("name", "x" * 81, "80"),
        ("name", ["Ada"], "as text"),
    ]:
        assert advice in propose(chat, model, "propose_setting", setting=setting, value=value)
    assert "already a Bot named" in propose(chat, model, "propose_bot", name="atlas", persona="A twin.")
    assert waiting(host) == []


def test_no_key_passes_through_a_proposal(host, chat, model):
    result = propose(chat, model, "propose_bot", name="Ada", persona=f"Use {model.API_KEY}")
    assert "holds one of the Host's credentials" in result
    assert waiting(host) == []


def test_a_rejected_proposal_changes_nothing(chat, model):
    propose(chat, model, "propose_setting", setting="browser", value="on")
    decide(chat, "rejected")
    assert not state(chat)["browser"]


@pytest.mark.parametrize("always", ["allowed-always-exact", "allowed-always-all"])
def test_always_never_lets_a_bot_take_a_power_back(host, chat, model, always):
    propose(chat, model, "propose_setting", setting="browser", value="on")
    decide(chat, always)
    assert state(chat)["browser"]
    assert host.call("toolApprovalRules", slug=chat.slug)["rules"] == []
    host.call("handAccessSet", slug=chat.slug, hand="browser", access=False)
    propose(chat, model, "propose_setting", setting="browser", value="on")
    assert (len(waiting(host)), state(chat)["browser"]) == (1, False)


def test_always_for_the_time_zone_covers_only_the_time_zone(host, chat, model):
    propose(chat, model, "propose_setting", setting="time_zone", value="Asia/Tokyo")
    decide(chat, "allowed-always-all")
    propose(chat, model, "propose_setting", setting="time_zone", value="Africa/Cairo")
    assert (waiting(host), state(chat)["zone"]) == ([], "Africa/Cairo")
    propose(chat, model, "propose_setting", setting="daily_cap", value="9")
    assert len(waiting(host)) == 1


def test_a_card_that_is_out_of_date_is_asked_again(host, chat, model):
    host.call("spendCapSet", slug=chat.slug, dollars=20)
    propose(chat, model, "propose_setting", setting="daily_cap", value="10")
    host.call("spendCapSet", slug=chat.slug, dollars=1)
    decide(chat)
    assert state(chat)["cap"] == 1
    assert decide(chat) == "Daily cap: $1.00 → $10.00"
    assert state(chat)["cap"] == 10


def test_a_bot_that_is_proposed_twice_is_created_once_after_a_restart(host, chat, model):
    for _ in range(2):
        propose(chat, model, "propose_bot", name="Ada", persona="You plan trips.")
    host.restart()
    assert len(host.call("list")["bots"]) == 1
    assert decide(chat) == "Name: Ada\nPersona: You plan trips."
    _, ada = host.call("list")["bots"]
    assert (ada["displayName"], host.call("persona", slug=ada["slug"])["persona"]) == ("Ada", "You plan trips.")


@pytest.fixture
def other():
    with ScriptedModel() as other:
        yield other


@pytest.fixture
def chat_with_a_choice(home, model, other):
    with HostThread(home, model.environment | {"VLLM_BASE_URL": other.base_url}) as host:
        yield Chat(host)


def test_a_bot_moves_to_another_model_and_back(chat_with_a_choice, model, other):
    chat = chat_with_a_choice
    propose(chat, model, "propose_model", model="vllm:scripted")
    assert decide(chat) == f"Model: compatible:scripted ({model.base_url}) → vllm:scripted ({other.base_url})"
    assert "with the model vllm:scripted" in other.requests[0].input

    propose(chat, other, "propose_model", model="default")
    decide(chat)
    assert "plan" not in chat.host.call("modelPlan", slug=chat.slug)


def test_the_rest_of_the_plan_stays(chat_with_a_choice, model):
    chat, route = chat_with_a_choice, {"provider": "compatible", "model": "scripted", "baseUrl": model.base_url}
    plan = {"orchestrator": route, "fallbacks": [route]}
    chat.host.call("modelPlanSet", slug=chat.slug, plan=plan, expectedRevision=0)
    propose(chat, model, "propose_model", model="vllm:scripted")
    decide(chat)
    plan = chat.host.call("modelPlan", slug=chat.slug)["plan"]
    assert (plan["orchestrator"]["provider"], len(plan["fallbacks"])) == ("vllm", 1)


def test_a_model_that_would_not_work_gets_no_card(chat_with_a_choice, model):
    for name, advice in [
        ("vllm:huge", "It has: vllm:scripted."),
        ("huge", "It has: compatible:scripted."),
        ("deepseek", "needs an API key"),
        ("deepseek:any", "Ready to use: compatible:scripted."),
        ("scripted", "Nothing to change"),
    ]:
        assert advice in propose(chat_with_a_choice, model, "propose_model", model=name)
    assert waiting(chat_with_a_choice.host) == []
