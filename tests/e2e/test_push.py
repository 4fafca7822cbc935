"""The real service worker. A fake stands in for the push service, and the test hands over what it decrypted."""

import json

import pytest
from playwright.sync_api import expect

from botharness.app.push.pusher import PAUSES
from botharness.testing import Chat, call, send
from tests.app.push.service import PushService
from tests.e2e.app import App
from tests.e2e.axe import assert_accessible
from tests.views.human_inbox.support import does

SUBSCRIBE = """PushManager.prototype.subscribe = async () => {
    const { url: endpoint, ...keys } = %s;
    return { toJSON: () => ({ endpoint, keys }) };
}"""
#: Chromium forgets a notification if it is asked for the list while that one is still being shown.
WATCH = """() => {
    const show = registration.showNotification.bind(registration);
    self.shown = [];
    registration.showNotification = (title, options) =>
        show(title, options).then(() => shown.push([title, options.body]));
}"""
#: Only a real tap may focus a window or keep the worker waiting.
TAP = """async (title) => {
    WindowClient.prototype.focus = async () => {};
    ExtendableEvent.prototype.waitUntil = () => {};
    const notification = (await registration.getNotifications()).find((each) => each.title === title);
    dispatchEvent(new NotificationEvent("notificationclick", { notification }));
}"""


@pytest.fixture
def service(host):
    with PushService(host) as service:
        yield service


def test_what_is_off_screen_is_pushed_and_a_tap_opens_it(app, host, chat, model, service):
    page, nova, orion = app.page, Chat(host, "Nova"), Chat(host, "Orion")
    page.context.grant_permissions(["notifications"])
    page.add_init_script(SUBSCRIBE % json.dumps(service.subscription))
    app.open(chat)
    app.button("Settings").click()
    app.button("Notifications").click()
    (switch := page.get_by_role("switch", name="Notify this device")).click()
    expect(app.dialog).to_contain_text("not on the public internet")
    service.allow()
    switch.click()
    expect(switch).to_be_checked()
    assert_accessible(page)
    page.keyboard.press("Escape")

    does(chat, model, send("On screen"))
    expect(app.message("On screen")).to_be_visible()
    app.wait_until(lambda: host.call("humanAttentionStatus")["unread"] == 0)
    page.get_by_role("link", name="Inbox").first.click()
    with page.expect_response("**/pushSkip"):
        does(orion, model, call("bash", command="true", network=True))
    does(nova, model, send("**Off** screen"))
    host.clock.advance(PAUSES[0])
    app.wait_until(lambda: service.pushes[-1]["notice"]["name"] == "Nova")

    [worker], devtools = page.context.service_workers, page.context.new_cdp_session(page)
    worker.evaluate(WATCH)
    devtools.send("ServiceWorker.enable")
    for push in service.pushes:
        message = {"origin": host.url, "registrationId": "0", "data": json.dumps(push)}
        devtools.send("ServiceWorker.deliverPushMessage", message)
    expected = [["BotHarness", "Notifications are on."], ["Nova", "Off screen"]]
    app.wait_until(lambda: sorted(worker.evaluate("shown")) == expected)
    app.button("Notification settings").click()
    expect(switch).to_be_checked()
    worker.evaluate(TAP, "Nova")
    expect(app.log).to_contain_text("Off screen")


def test_on_a_phone_the_bell_leads_to_push(browser, host, chat):
    with browser.new_context(is_mobile=True, has_touch=True, viewport={"width": 390, "height": 700}) as context:
        app = App(context.new_page())
        app.open(chat)
        app.page.goto(f"{host.url}/#/inbox")
        app.button("Notification settings").tap()
        expect(app.dialog.get_by_role("switch", name="Notify this device")).not_to_be_checked()
