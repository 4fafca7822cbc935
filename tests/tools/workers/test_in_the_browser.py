from playwright.sync_api import expect

from botharness.testing import Chat, call
from tests.e2e.axe import assert_accessible
from tests.e2e.conftest import app, browser, page  # noqa: F401
from tests.tools.workers.scripts import settle, start


def test_a_person_connects_grants_a_pools_folder_and_watches_the_load(app, host, model, fleet):  # noqa: F811
    (folder := fleet.top / "shared" / "site").mkdir()
    app.open(chat := Chat(host))

    def open_settings():
        app.button("Settings").click()
        app.dialog.get_by_role("button", name="Workers", exact=True).click()

    open_settings()
    app.dialog.get_by_label("Server address").fill(fleet.address)
    expect(app.dialog.get_by_role("switch", name="Use TLS")).not_to_be_checked()
    app.button("Test and save").click()
    ada = app.dialog.get_by_role("listitem", name="ada")
    expect(ada).to_contain_text("0 of 1 running")
    app.page.keyboard.press("Escape")

    folders = app.setting("Access", "Folders")
    app.button("Grant a folder").click()
    app.dialog.get_by_label("Machine").select_option("@builders")
    expect(app.button("Grant this folder")).to_be_disabled()
    app.button(str(folder.parent)).click()
    app.button("site").click()
    expect(app.dialog.get_by_label("Folder path on @builders")).to_have_value(f"@builders:{folder}")
    assert_accessible(app.page)
    app.button("Grant this folder").click()
    expect(folders.get_by_role("listitem", name="site")).to_contain_text("@builders:")

    open_settings()
    (granted,) = host.call("grants", slug=chat.slug)["grants"]
    start(chat, model, granted["id"], call("bash", command="until [ -e go ]; do sleep 0.05; done"))
    expect(ada).to_contain_text("1 of 1 running")
    expect(ada).to_contain_text("1 Assignment")
    assert_accessible(app.page)
    (folder / "go").touch()
    expect(ada).to_contain_text("No Assignments")
    settle(chat)
