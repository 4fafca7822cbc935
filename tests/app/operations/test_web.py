import shutil
import zipfile

from playwright.sync_api import expect

from botharness.app.server import app as server
from botharness.testing import Chat
from tests.e2e.app import App
from tests.e2e.axe import assert_accessible
from tests.hosts import HostThread


def test_settings_sign_a_device_in_and_out_and_replace_the_token(app, chat, host, home, browser):
    app.open(chat)
    app.button("Settings").click()
    app.button("Host").click()
    app.button("Sign in another device").click()
    with browser.new_context(locale="en-US") as context:
        phone = App(context.new_page())
        phone.page.goto(host.url)
        phone.page.get_by_label("Or paste a login link").fill(f" {app.dialog.get_by_role('code').inner_text()} ")
        phone.button("Sign in").click()
        expect(phone.log).to_be_visible()
        app.button("Sign out other browsers").click()
        expect(phone.page.get_by_role("heading", name="You are signed out")).to_be_visible()

    app.button("Replace the token…").click()
    app.button("Replace").click()
    expect(app.page.get_by_text("This is the new token")).to_be_visible()
    assert host.token != app.dialog.get_by_role("code").inner_text() == (home / "token").read_text().strip()
    with app.page.expect_download() as download:
        app.page.get_by_role("link", name="Download").click()
    with zipfile.ZipFile(download.value.path()) as bundle:
        assert "system.json" in bundle.namelist()
    assert_accessible(app.page)
    assert "browserKey" not in app.page.url
    app.button("Sign out here").click()
    expect(app.page.get_by_role("heading", name="You are signed out")).to_be_visible()


def test_chromium_would_install_it_and_it_follows_an_upgrade(browser, home, model, tmp_path, monkeypatch):
    static = shutil.copytree(server._STATIC, tmp_path / "static")
    monkeypatch.setattr(server, "_STATIC", static)
    # Chromium installs nothing from an incognito window, which is what other tests use.
    launch = browser.browser_type.launch_persistent_context
    with (
        HostThread(home, model.environment) as host,
        launch(tmp_path / "chromium", executable_path=shutil.which("chromium"), locale="en-US") as context,
    ):
        app, kept = App(context.new_page()), []
        app.page.on("response", lambda got: got.headers.get("cache-control") != "no-store" and kept.append(got.url))
        app.open(Chat(host))
        devtools = context.new_cdp_session(app.page)
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []
        assert devtools.send("Page.getAppManifest")["errors"] == []
        assert {url.removeprefix(host.url).split("/")[1] for url in kept} == {"assets"}
        assert app.page.evaluate("caches.keys()") == context.service_workers == []

        app.composer.fill("Not sent yet")
        host.stop()
        entry = app.page.locator("script[type=module]").get_attribute("src")
        (static / "assets" / "upgraded.js").write_text(f'import "{entry}"; window.upgraded = true;')
        (static / "index.html").write_text((static / "index.html").read_text().replace(entry, "/assets/upgraded.js"))
        with app.page.expect_event("load"):
            host.start()
        assert app.page.evaluate("window.upgraded")
        expect(app.composer).to_have_value("Not sent yet")
