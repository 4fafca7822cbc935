"""Set-up has a page of its own, and an empty DM leads to it."""

from playwright.sync_api import expect

from botharness.testing import send
from tests.e2e.axe import assert_accessible


def test_an_empty_dm_offers_ideas_that_join_the_draft_and_go_with_the_first_message(app, chat, model):
    model.play(send("Plenty."))
    app.open(chat)
    starters = app.log.get_by_role("region", name="Things to try")
    expect(starters.get_by_role("button", name="Grant a folder")).to_be_visible()
    app.composer.fill("Hello.")
    app.button("What can you do for me?").click()
    expect(app.composer).to_have_value("Hello.\nWhat can you do for me?")
    assert model.requests == []
    app.page.keyboard.press("Enter")
    expect(app.message("Plenty.")).to_be_visible()
    expect(starters).to_have_count(0)


def test_set_up_is_on_a_page_that_a_phone_reaches_from_the_menu(app, chat):
    app.open(chat)
    now = ["Sessions", "Goals", "Schedules", "Memory", "Groups and Bot DMs", "Usage", "Bot Inbox"]
    expect(app.details.locator(".section > header h3")).to_have_text(now)
    app.composer.fill("Half a thought")

    app.page.set_viewport_size({"width": 360, "height": 700})
    app.choose("More", "Bot settings")
    app.main.get_by_role("link", name="Access").click()
    app.page.reload()
    titles = ["Folders", "Always allowed", "Web", "Sites", "Secrets"]
    expect(app.main.get_by_role("heading", level=2)).to_have_text(titles)
    expect(app.button("Save secret")).to_be_visible()
    assert app.page.locator(".bot-settings").evaluate("page => page.scrollWidth <= page.clientWidth")
    assert_accessible(app.page)
    app.back_to_chat()
    expect(app.composer).to_have_value("Half a thought")
