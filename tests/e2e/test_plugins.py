"""The Human sees what is installed, and lets a plugin read tool calls."""

from playwright.sync_api import expect

from botharness.testing import Chat
from tests.e2e.axe import assert_accessible
from tests.hosts import HostThread
from tests.plugins.test_plugins import install  # noqa: F401


def test_plugins_are_listed_with_their_faults(app, install, home, model):  # noqa: F811
    install(watcher="@hookimpl\ndef activity(activity): pass", broken="raise KeyError('oops')")
    with HostThread(home, model.environment) as host:
        app.open(Chat(host))
        app.button("Settings").click()
        app.button("Plugins").click()
        expect(app.dialog.get_by_role("listitem", name="broken")).to_contain_text("oops")
        switch = app.dialog.get_by_role("listitem", name="watcher").get_by_role("switch")
        switch.click()
        expect(switch).to_be_checked()
        assert [each["name"] for each in host.call("plugins")["plugins"] if each["readsDetails"]] == ["watcher"]
        assert_accessible(app.page)
