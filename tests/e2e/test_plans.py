from playwright.sync_api import expect

from botharness.testing import send
from tests.bots.plans.routes import asked, give_plan, route


def test_make_a_preset_apply_it_and_delete_it(app, chat, model):
    model.play(send("Hello."))
    app.open(chat)
    app.button("Settings").click()
    app.button("Model Presets").click()
    app.button("New preset").click()
    app.dialog.get_by_label("Name").fill("Deep work")
    app.dialog.get_by_role("group", name="Orchestrator").get_by_label("Model").fill("big")
    for name in ("small", "tiny"):
        app.button("Allow a model").click()
        app.dialog.get_by_label("Model", exact=True).last.fill(name)
    app.dialog.get_by_role("group", name="Model 2").get_by_label("high", exact=True).check()
    app.button("Move up").click()
    app.button("Save").click()
    expect(app.dialog.get_by_text("compatible:big")).to_be_visible()
    (preset,) = chat.host.call("modelPresets")["presets"]
    tiny, small = {"route": route(model, "tiny"), "efforts": ["high"]}, {"route": route(model, "small")}
    assert preset["plan"] == {"orchestrator": route(model, "big"), "assignments": [tiny, small]}

    app.page.keyboard.press("Escape")
    app.setting("General", "Model Plan").get_by_label("Preset").select_option(label="Deep work")
    expect(app.main.get_by_text("compatible:big")).to_be_visible()
    assert chat.ask("hi") == ["Hello."]
    assert asked(model) == ["big"]

    app.button("Settings").click()
    app.button("Model Presets").click()
    app.button("Delete Deep work").click()
    app.button("Delete").click()
    expect(app.dialog.get_by_text("No presets yet.")).to_be_visible()
    app.page.keyboard.press("Escape")
    expect(app.main.get_by_label("Preset")).to_have_value("custom")


def test_a_custom_plan_is_not_overwritten_by_a_stale_form_or_a_slip(app, chat, model):
    app.open(chat)
    app.setting("General", "Model Plan").get_by_role("button", name="Edit the Model Plan").click()
    app.dialog.get_by_label("Model", exact=True).fill("mine")
    give_plan(chat, {"provider": "deepseek", "model": "deepseek-flash"})
    app.button("Save").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("changed elsewhere")
    app.button("Cancel").click()
    expect(app.main.get_by_text("needs an API key")).to_be_visible()

    app.main.get_by_label("Preset").select_option(label="Default model")
    expect(app.button("Replace")).to_be_visible()
    assert "plan" in chat.host.call("modelPlan", slug=chat.slug)
    app.button("Replace").click()
    expect(app.main.get_by_text("compatible:scripted")).to_be_visible()
