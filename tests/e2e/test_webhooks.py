"""The Human makes and revokes a Bot's URL."""

from playwright.sync_api import expect

from botharness.testing import send


def test_the_url_is_shown_once_and_works_until_revoked(app, host, chat, model):
    model.play(send("The build passed"))
    app.open(chat)
    section = app.setting("Connections", "Webhook")
    app.button("Create a URL").click()
    path = app.dialog.locator("code").first.inner_text().removeprefix(host.url)
    app.page.keyboard.press("Escape")
    assert host.http("POST", path, "green").status == 202
    chat.wait_for_reply("The build passed")
    expect(section).to_contain_text("Last delivery")
    assert path not in app.page.content()

    section.get_by_role("button", name="Revoke").click()
    app.dialog.get_by_role("button", name="Revoke").click()
    expect(app.button("Create a URL")).to_be_visible()
    assert host.http("POST", path, "green").status == 401
