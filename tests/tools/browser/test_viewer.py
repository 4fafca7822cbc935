"""The Human, in the web app, signs in for a Bot and hands back."""

import re

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.conftest import app, browser, page  # noqa: F401 (fixtures)
from tests.tools.browser.site import PASSWORD


def test_the_human_takes_over_signs_in_and_hands_back(app, host, bot, shop):  # noqa: F811
    bot.hand("handAccessSet", access=False)
    app.open(bot)
    setting = app.setting("Tools", "Browser")
    expect(app.details.get_by_role("region", name="Browser")).to_have_count(0)
    setting.get_by_role("switch", name="Browser Access").click()
    entry = app.section("Browser")
    entry.get_by_label("Web address").fill(f"{shop.url}/account")
    entry.get_by_label("Web address").press("Enter")
    entry.get_by_role("button", name="Enlarge Sign in").click()

    expect(app.dialog.get_by_text("Connecting…")).to_be_hidden()
    assert app.dialog.evaluate("view => view.scrollWidth <= view.clientWidth")
    app.dialog.get_by_role("img", name="Sign in").click(position={"x": 40, "y": 30})
    app.page.keyboard.type("Adx")
    for key in ("Backspace", "a", "Tab"):
        app.page.keyboard.press(key)
    app.page.keyboard.insert_text(PASSWORD)
    app.page.keyboard.press("Enter")
    expect(app.dialog.get_by_role("img", name="Account")).to_be_visible()

    asking = "<title>Ask</title><script>setTimeout(() => confirm('Stay?') && (location = prompt('To?', '/')))</script>"
    app.dialog.get_by_label("Web address").fill(shop.html("/ask", asking))
    app.dialog.get_by_label("Web address").press("Enter")
    app.dialog.get_by_role("button", name="OK").click()
    expect(app.dialog.get_by_label("To?")).to_have_value("/")
    app.dialog.get_by_label("To?").fill("/account")
    app.page.keyboard.press("Enter")
    expect(app.dialog.get_by_label("Web address")).to_have_value(f"{shop.url}/account")
    app.dialog.get_by_role("button", name="Resume").click()
    expect(app.dialog.get_by_role("button", name="Take over")).to_be_visible()
    app.page.keyboard.press("Escape")
    assert "Welcome, Ada" in bot.first("observe")

    bot.do("open", url=shop.html("/news", "<title>News</title><h1>Tea is up</h1>"), new_tab=True)
    expect(entry.get_by_role("button", name="Enlarge News")).to_be_visible()
    entry.get_by_role("button", name=re.compile("^Account")).click()
    expect(entry.get_by_role("switch", name="Follow")).not_to_be_checked()
    expect(entry.get_by_role("button", name="Enlarge Account")).to_be_visible()
    assert "Tea is up" in bot.do("observe")
    setting.get_by_role("button", name="Browser audit").click()
    expect(app.dialog).to_contain_text(f"{shop.url}/news")
    expect(app.dialog).to_contain_text("You resumed it")
    app.page.keyboard.press("Escape")
    assert_accessible(app.page)

    setting.get_by_label("Which browser").select_option("One tab of my browser")
    entry.get_by_role("button", name="Lend to read").click()
    expect(entry.locator("code")).to_contain_text(f"{host.url}#")
    app.button("Settings").click()
    app.dialog.get_by_role("button", name="Browser", exact=True).click()
    expect(app.dialog.get_by_role("link", name="Download the extension")).to_be_visible()
    app.dialog.get_by_role("button", name="Stop").click()
    expect(app.dialog.get_by_text("Running")).to_be_hidden()
    assert_accessible(app.page)
