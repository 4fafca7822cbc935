import pytest
from playwright.sync_api import expect

from botharness.testing import Chat
from tests.hosts import HostThread


def test_write_is_switched_off_for_one_folder_and_a_grant_is_revoked(app, host, chat, tmp_path):
    for name in ("报告", "code"):
        chat.grant(tmp_path / name)
    app.open(chat)
    app.setting("Access", "Folders")
    switch = app.main.get_by_role("listitem", name="报告").get_by_role("switch", name="Bot can change files")
    switch.press("Space")
    expect(switch).not_to_be_checked()
    assert [each["orchestratorWrite"] for each in host.call("grants", slug=chat.slug)["grants"]] == [False, True]
    (tmp_path / "code").rmdir()
    app.back_to_chat()
    expect(app.log).to_be_visible()
    rows = app.setting("Access", "Folders").get_by_role("listitem")
    expect(rows.filter(has_text="This folder is missing.")).to_have_accessible_name("code")
    app.button("Revoke 报告").dblclick(delay=150)
    expect(switch).to_be_hidden()
    assert [each["name"] for each in host.call("grants", slug=chat.slug)["grants"]] == ["code"]


def test_full_access_is_on_only_after_the_warning(app, host, chat):
    app.open(chat)
    app.setting("Access", "Folders")
    switch = app.page.get_by_role("switch", name="Full access for Assignments")
    switch.click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("your keys")
    expect(app.button("Turn on full access")).to_be_disabled()
    app.dialog.get_by_label("I understand the risk").check()
    assert host.call("assignmentAccessGet", slug=chat.slug)["mode"] == "workspace-write"
    app.button("Turn on full access").click()
    expect(app.main.get_by_text("New Assignments run with no sandbox")).to_be_visible()
    switch.click()
    expect(switch).not_to_be_checked()
    assert host.call("assignmentAccessGet", slug=chat.slug)["mode"] == "workspace-write"


@pytest.mark.parametrize(("choice", "words"), [("", "Commands run in a sandbox"), ("none", "No sandbox works")])
def test_the_settings_tell_whether_commands_are_confined(app, home, model, choice, words):
    with HostThread(home, {**model.environment, "BOTHARNESS_SANDBOX": choice}) as host:
        app.open(Chat(host))
        app.setting("Access", "Folders")
        expect(app.main.get_by_text(words)).to_be_visible()
