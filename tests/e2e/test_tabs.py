"""Several tabs of one browser."""

from playwright.sync_api import expect

from botharness.app.host import HostConfig, run_host
from botharness.client import Client
from botharness.core.background import in_background
from botharness.core.profile import Profile
from botharness.testing import Chat, send
from tests.e2e.app import App


def another_tab(app, chat):
    tab = App(app.page.context.new_page())
    tab.page.goto(f"{app.page.url.partition('#')[0]}#/dm/{chat.slug}")
    expect(tab.composer).to_be_visible()
    return tab


def test_seven_tabs_stay_live_on_a_plain_http_page(app, home, model):
    model.script = lambda _: send("Heard")
    config = HostConfig(profile=Profile(home), environment=model.environment, allowed_hosts=["bots.test"])
    with in_background(run_host(config)) as url:
        host = Client(url, config.profile.token())
        atlas, bea = Chat(host), Chat(host, "Bea")
        app.page.set_viewport_size({"width": 400, "height": 600})
        app.page.goto(f"{url.replace('127.0.0.1', 'bots.test')}{host.call('loginLink')['path']}#/dm/{atlas.slug}")
        expect(app.composer).to_be_visible()
        assert not app.page.evaluate("isSecureContext")
        *others, last = (another_tab(app, chat) for chat in [atlas] * 5 + [bea])

        last.say("For Bea")
        expect(last.bodies).to_have_text(["For Bea", "Heard"])
        app.page.close()
        atlas.say("For Atlas")
        for tab in others:
            expect(tab.bodies).to_have_text(["For Atlas", "Heard"])
        expect(last.bodies).to_have_text(["For Bea", "Heard"])


def test_tabs_share_a_draft_and_its_place_in_line_and_all_reconnect(app, chat):
    chat.host.call("pause", slug=chat.slug)
    app.open(chat)
    other = another_tab(app, chat)
    other.composer.fill("one")
    expect(app.composer).to_have_value("one")
    held = app.hold("channelSend")
    app.composer.press("Enter")
    expect(other.composer).to_be_empty()
    expect(app.message("one")).to_contain_text("Sending…")

    app.wait_until(lambda: held)
    held[0].abort()
    expect(other.message("one")).to_contain_text("Not sent.")
    other.say("two")
    expect(app.message("two")).to_have_attribute("data-status", "committed")
    assert [message["body"] for message in chat.messages("human")] == ["one", "two"]

    chat.host.stop()
    expect(other.page.get_by_text("Reconnecting…")).to_be_visible()
    chat.host.start()
    chat.say("three")
    for tab in (app, other):
        expect(tab.bodies).to_have_text(["one", "two", "three"])
        expect(tab.page.get_by_role("alert")).to_be_hidden()
