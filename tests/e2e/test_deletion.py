"""The Human purges a message, archives and deletes a Bot, and moves a Profile, all in the web app."""

import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

from botharness.testing import Chat, send
from tests.data.lived_in import back_up, bring_back, give_everything
from tests.e2e.axe import assert_accessible
from tests.hosts import HostThread
from tests.support import files_with


def test_purge_archive_and_delete(app, host, chat, model):
    Chat(host, "Other")
    model.play(send("So hunter has the key Zq7xK9wv42"))
    chat.ask("Give hunter the key Zq7xK9wv42")
    app.open(chat)
    app.message("Give hunter the key Zq7xK9wv42").hover()
    app.message("Give hunter the key Zq7xK9wv42").get_by_role("button", name="Purge message…").click()
    expect(app.dialog.get_by_role("checkbox", name="Zq7xK9wv42")).to_be_checked()
    app.dialog.get_by_label("Other text to black out everywhere").fill("hunter")
    app.button("Add").click()
    expect(app.button("Purge")).to_be_disabled()
    app.dialog.get_by_label("I understand").check()
    assert_accessible(app.page)
    app.button("Purge").click()
    expect(app.dialog).to_be_hidden()
    expect(app.bodies).to_have_text(["[purged]", "So ██████ has the key ██████████"])
    assert files_with(host.home, "7xK9wv42") == []

    app.choose(app.row("Atlas"), "Archive…")
    app.button("Archive").click()
    expect(app.page.get_by_role("region", name="Atlas is archived")).to_be_visible()
    expect(app.composer).to_be_hidden()
    app.button("Activate").click()
    expect(app.composer).to_be_visible()

    app.choose(app.row("Atlas"), "Delete…")
    expect(app.dialog).to_contain_text("Your conversation, with 2 messages")
    app.dialog.get_by_label("Erase its Memory too").check()
    app.dialog.get_by_label("I understand").check()
    app.button("Delete").click()
    expect(app.page.get_by_role("heading", name="Other", level=1)).to_be_visible()
    expect(app.dialog).to_be_hidden()
    assert not chat.memory.exists()


def test_export_restore_and_activate(app, host, chat, model, tmp_path):
    give_everything(chat, model, tmp_path / "folder")
    app.open(chat)
    app.button("Settings").click()
    app.button("Backup").click()
    app.button("Export").click()
    with app.page.expect_download(timeout=60_000) as download:
        expect(app.dialog).to_contain_text("The backup is ready", timeout=60_000)
        expect(app.dialog).to_contain_text(re.compile(r"1 Bot, \d+ kB"))
        app.dialog.get_by_label("Backup file").set_input_files(__file__)
        expect(app.dialog).to_contain_text("Download or discard it before you restore")
        expect(app.button("Restore")).to_be_disabled()
        app.dialog.get_by_role("link", name="Download").click()
    download.value.save_as(file := tmp_path / download.value.suggested_filename)
    expect(app.dialog).to_contain_text("The Host keeps no copy")

    app.dialog.get_by_label("Backup file").set_input_files(file)
    app.button("Restore").click()
    expect(app.dialog).to_contain_text("Restored 1 Bot", timeout=60_000)
    with HostThread(tmp_path / "profile-restored", model.environment) as chat.host:
        app.open(chat)
        panel = app.page.get_by_role("region", name="Atlas was restored from a backup")
        panel.get_by_role("checkbox", name="Give it all back").check()
        panel.get_by_role("checkbox", name="Full access").uncheck()
        assert_accessible(app.page)
        app.button("Activate").click()
        model.play(send("Back"))
        app.say("Wake up")
        expect(app.message("Back")).to_be_visible()
        assert len(chat.host.call("grants", slug=chat.slug)["grants"]) == 1
        assert chat.host.call("assignmentAccessGet", slug=chat.slug)["mode"] == "workspace-write"


def test_activate_in_the_menu_opens_the_review_of_a_restored_bot(app, host, chat, model, tmp_path):
    archived, other = Chat(host, "Shelved"), Chat(host, "Other")
    for each in (chat, archived):
        each.grant(tmp_path / "folder")
    host.call("archive", slug=archived.slug)
    back_up(host.home, tmp_path / "b")
    with ThreadPoolExecutor() as thread:  # Playwright holds the event loop of this one.
        thread.submit(bring_back, tmp_path / "b", tmp_path / "twin").result()
    with HostThread(tmp_path / "twin", model.environment) as other.host:
        app.open(other)
        app.roster.get_by_text("Archived").click()
        for name, title in (("Atlas", "was restored from a backup"), ("Shelved", "is archived")):
            app.choose(app.row(name), "Activate")
            panel = app.page.get_by_role("region", name=f"{name} {title}")
            panel.get_by_role("checkbox", name="The folder").check()
            app.button("Activate").click()
            expect(app.composer).to_be_visible()
        assert [len(other.host.call("grants", slug=each.slug)["grants"]) for each in (chat, archived)] == [1, 1]
