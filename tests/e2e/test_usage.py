from playwright.sync_api import expect

from botharness.testing import send, wait_for
from tests.agent.usage.spending import costing, run_on, using


def test_charts_follow_the_range_and_the_filters(app, chat, model, clock):
    model.play(using(send("Old"), 900, 100), using(send("New"), 400_000, 100_000, cached=100_000))
    chat.ask("one")
    clock.advance(10 * 86_400)
    app.open(chat)
    expect(app.section("Usage").get_by_text("No model requests in the last 7 days.")).to_be_visible()
    run_on(chat, model)
    chat.ask("two")
    app.details.get_by_role("button", name="500K").click()
    expect(app.dialog.locator(".usage-tiles strong")).to_have_text(["500K", "$1.88", "25%", "1"])

    tokens = app.dialog.get_by_role("figure").first
    expect(tokens).to_contain_text("Input 400,000 · Cached input 100,000 · Output 100,000")
    tokens.get_by_role("slider").press("ArrowLeft")
    expect(tokens).not_to_contain_text("400,000")

    app.dialog.get_by_label("Range").select_option("30")
    app.dialog.get_by_label("Model", exact=True).select_option("scripted")
    expect(app.dialog.locator(".usage-tiles strong")).to_have_text(["1K", "Unknown", "Unknown", "1"])
    expect(app.dialog.get_by_text("no known price, left out of the cost: 1.")).to_be_visible()
    app.dialog.get_by_label("Role").select_option("subagent")
    expect(app.dialog.get_by_text("No model requests match")).to_be_visible()


def test_set_a_cap_reach_it_and_remove_it(app, chat, model):
    model.play(costing(send("Dear"), 2), send("Back"))
    app.open(chat)
    app.section("Usage").get_by_role("button", name="Charts, cost and daily cap").click()
    warning = app.dialog.get_by_text("No price is known for compatible:scripted")
    expect(warning).to_be_visible()
    run_on(chat, model)
    expect(warning).to_be_hidden()
    app.dialog.get_by_label("Daily cap").fill("1.5")
    app.button("Set cap").click()
    expect(app.button("Remove cap")).to_be_visible()
    app.page.keyboard.press("Escape")

    chat.ask("one")
    expect(app.details.get_by_text("$2.00 of $1.50 spent today")).to_be_visible()
    expect(app.log.get_by_text("its daily cap is $1.50")).to_be_visible()
    chat.say("two")
    expect(app.button("Raise the cap")).to_be_visible()
    app.page.get_by_role("link", name="Inbox").click()
    app.page.get_by_role("article", name="Atlas needs").get_by_role("button", name="Raise the cap").click()
    app.button("Remove cap").click()
    expect(app.dialog).to_be_hidden()
    chat.wait_for_reply("Back")

    app.open(chat)
    app.section("Usage").get_by_role("button", name="Charts, cost and daily cap").click()
    app.button("Use the shared cap").click()
    expect(app.dialog).to_contain_text("it shares $20.00 a day")


def test_the_default_cap_is_shown_at_first_run_and_can_be_changed(app, host_without_model):
    app.sign_in(host_without_model)
    limit = app.page.get_by_label("Daily spending limit")
    expect(limit).to_have_value("20")
    limit.fill("5")
    app.button("Change").click()
    wait_for(lambda: host_without_model.call("defaultSpendCap") == {"dollars": 5})
