from playwright.sync_api import expect

from botharness.core.background import in_background
from tests.tools.web.calling import run
from tests.tools.web.site import Site


def open_web_settings(app, chat):
    app.open(chat)
    app.button("Settings").click()
    app.dialog.get_by_role("button", name="Web", exact=True).click()


def test_a_provider_is_saved_once_it_works_and_can_be_turned_off(app, chat, model):
    with in_background(Site().serving()) as site:
        open_web_settings(app, chat)
        app.page.get_by_role("radio", name="SearXNG").click()
        app.page.get_by_label("Server address").fill(site.url)
        app.button("Test and save").click()
        address = app.page.get_by_label("Server address")
        expect(address).to_have_accessible_error_message("That server does not answer as SearXNG. Check the address.")
        expect(app.dialog).to_contain_text("Bots cannot search")

        site.page("/search", {"results": [{"title": "Tea", "url": "https://tea.test/"}]})
        app.button("Test and save").click()
        expect(app.dialog).to_contain_text("Bots search with SearXNG.")
        assert "https://tea.test/" in run(chat, model, "web_search", query="tea")
        expect(app.dialog).to_contain_text("The search worked.")
        address.fill("http://127.0.0.1:1")
        expect(app.dialog).not_to_contain_text("The search worked.")

    app.button("Turn off search").click()
    expect(app.dialog).to_contain_text("Bots cannot search")


def test_the_human_allows_a_private_host_and_frees_a_bot(app, chat, model):
    with in_background(Site().serving()) as site:
        open_web_settings(app, chat)
        hosts = app.page.get_by_label("Private hosts")
        hosts.fill(f"{site.url}/docs\n")
        app.button("Save hosts").click()
        expect(hosts).to_have_value(site.address)
        app.page.keyboard.press("Escape")

        switch = app.setting("Access", "Web").get_by_role("switch", name="Fetch without asking")
        switch.click()
        expect(switch).to_be_checked()
        assert run(chat, model, "web_fetch", url=site.page("/docs", "Hello")).endswith("Hello")
