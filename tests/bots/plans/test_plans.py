from botharness.testing import Chat, Gate, fail, send, wait_for
from tests.bots.plans.routes import asked, give_plan, route
from tests.chat.attachments.support import upload
from tests.support import code_of

KEYLESS = {"provider": "deepseek", "model": "deepseek-flash"}


def test_a_preset_is_copied_so_editing_or_deleting_it_changes_no_bot(host, chat, model):
    preset = host.call("modelPresetCreate", name=" Deep  work ", plan={"orchestrator": route(model, "big")})["preset"]
    assert preset["name"] == "Deep work"
    assert host.call("modelPresetApply", slug=chat.slug, presetId=preset["id"])["presetId"] == preset["id"]

    edited = {"orchestrator": route(model, "other")}
    host.call("modelPresetUpdate", presetId=preset["id"], name="Deep work", plan=edited, expectedRevision=1)
    assert "presetId" not in host.call("modelPlan", slug=chat.slug)
    chat.ask("one")
    host.call("modelPresetDelete", presetId=preset["id"])
    host.restart()
    chat.ask("two")
    assert set(asked(model)) == {"big"}
    assert host.call("modelPresets") == {"presets": []}


def test_a_bot_without_a_plan_uses_the_default_model(host, chat, model):
    model.script = lambda _: send("Hi")
    give_plan(chat, route(model, "big"))
    Chat(host, "Other").ask("hi")
    chat.ask("hi")
    host.call("modelPlanClear", slug=chat.slug)
    chat.ask("hi")
    assert asked(model) == ["scripted", "big", "scripted"]


def test_a_change_starts_with_the_next_turn(chat, model):
    gate = Gate()
    model.play(gate + send("Looking", then_sleep=False), send("Found"), send("Again"))
    chat.say("look")
    wait_for(lambda: model.requests)
    give_plan(chat, route(model, "big"))
    gate.open()
    chat.wait_until_idle()
    chat.ask("again")
    assert asked(model) == ["scripted", "scripted", "big"]


def test_a_plan_starts_a_bot_that_was_waiting_for_a_model(host_without_model, model):
    model.play(send("Here"))
    chat = Chat(host_without_model)
    chat.say("hi")
    give_plan(chat, route(model, "big"))
    chat.wait_for_reply("Here")


def test_a_missing_route_stops_for_repair_and_does_not_fall_back(chat, model):
    model.play(send("Fixed"))
    (problem,) = give_plan(chat, KEYLESS, fallbacks=[route(model, "spare")])["problems"]
    assert "DEEPSEEK_API_KEY" in problem
    chat.say("hi")
    (row,) = wait_for(lambda: chat.messages("system"))
    assert row["card"]["code"] == "route-missing"
    assert model.requests == []

    give_plan(chat, route(model, "big"))
    chat.wait_for_reply("Fixed")
    assert "hi" in model.requests[0].text


def test_fallbacks_are_tried_in_order_and_only_for_that_turn(chat, model):
    model.script = lambda request: send("Hi") if request.body["model"] == "third" else fail(402, "No balance")
    give_plan(chat, route(model, "first"), fallbacks=[route(model, "second"), KEYLESS, route(model, "third")])
    assert chat.ask("one") + chat.ask("two") == ["Hi", "Hi"]
    assert asked(model) == ["first", "second", "third"] * 2


def test_a_stale_edit_is_refused(host, chat, model):
    plan = {"orchestrator": route(model, "big")}
    preset = host.call("modelPresetCreate", name="A", plan=plan)["preset"]
    update = {"presetId": preset["id"], "name": "A", "plan": plan, "expectedRevision": 1}
    host.call("modelPresetUpdate", **update)
    assert code_of(host.call, "modelPresetUpdate", **update) == "revision-conflict"

    give_plan(chat, route(model, "big"))
    host.call("modelPlanClear", slug=chat.slug)
    assert code_of(host.call, "modelPlanSet", slug=chat.slug, plan=plan, expectedRevision=0) == "revision-conflict"


def test_bad_presets_are_refused_and_nothing_is_saved(host, chat, model):
    big = route(model, "big")
    host.call("modelPresetCreate", name="Taken", plan={"orchestrator": big})
    for plan in (
        {"orchestrator": big | {"provider": "nobody"}},
        {"orchestrator": big | {"model": " "}},
        {"orchestrator": big | {"effort": "heroic"}},
        {"orchestrator": big | {"baseUrl": "ftp://x"}},
        {"orchestrator": big, "fallbacks": [big] * 6},
        {"orchestrator": big, "assignments": [{"route": big}, {"route": big}]},
        {"orchestrator": big, "assignments": [{"route": big, "efforts": ["heroic"]}]},
    ):
        assert code_of(host.call, "modelPresetCreate", name="New", plan=plan) == "invalid-input", plan
    assert code_of(host.call, "modelPresetCreate", name=" ", plan={"orchestrator": big}) == "invalid-input"
    assert code_of(host.call, "modelPresetCreate", name="taken", plan={"orchestrator": big}) == "duplicate"
    assert code_of(host.call, "modelPresetApply", slug=chat.slug, presetId="none") == "not-found"
    assert code_of(host.call, "modelPlanClear", slug="nobody") == "not-found"
    assert len(host.call("modelPresets")["presets"]) == 1


def test_a_missing_route_fails_once_for_each_message_after_one_with_a_file(host, chat):
    give_plan(chat, KEYLESS)
    chat.ask("Read this", attachments=[upload(host, "notes.txt", b"Some notes")])
    chat.ask("Hello?")
    assert len(chat.messages("system")) == 2
