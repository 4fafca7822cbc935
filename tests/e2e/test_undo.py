"""The Human reads what a Bot changed in a folder, and undoes it."""

import subprocess

from playwright.sync_api import expect

from botharness.testing import call, send
from tests.e2e.axe import assert_accessible


def test_read_the_diff_undo_and_redo(app, chat, model, tmp_path):
    chat.grant(folder := tmp_path / "work")
    for name in ("notes.md", "plan.md"):
        (folder / name).write_text("# Plan\nShip on <b>Monday</b>\n")
    command = "sed -i.old s/Monday/Friday/ plan.md; rm notes.md plan.md.old; head -c 9 /dev/zero > data.bin"
    model.play(call("bash", command=command, workdir=str(folder)), send("Tidied."))
    app.open(chat)
    app.say("Tidy up")
    app.button("Atlas changed 3 files").click()
    expect(app.dialog).to_contain_text("+Ship on <b>Friday</b>")
    expect(app.dialog).to_contain_text("It is not text.")
    plan = app.dialog.get_by_role("group").filter(has_text="plan.md")
    for button, day in (("Undo this file", "Monday"), ("Redo this file", "Friday")):
        plan.get_by_role("button", name=button).click()
        expect(plan.get_by_role("button", name=button)).to_be_hidden()
        assert (day in (folder / "plan.md").read_text(), (folder / "notes.md").exists()) == (True, False)
    assert_accessible(app.page)
    app.page.keyboard.press("Escape")

    (folder / "data.bin").write_text("mine")
    app.button("Undo").click()
    expect(app.log).to_contain_text(f"Left alone, because it was changed since: {folder / 'data.bin'}")
    expect(app.button("Redo")).to_be_visible()
    assert "Monday" in (folder / "notes.md").read_text()
    assert_accessible(app.page)
    app.button("Redo").click()
    expect(app.button("Undo")).to_be_visible()
    assert not (folder / "notes.md").exists()

    app.choose(app.row("Atlas"), "Purge all messages…")
    expect(app.dialog).to_contain_text("Undo for 1 change that Atlas made to your folders")


def test_what_was_moved_in_is_undone_only_when_picked(app, chat, model, tmp_path):
    chat.grant(folder := tmp_path / "work")
    subprocess.run(["git", "init", "-q", folder / "site"], check=True)
    command = "touch -d yesterday ~/report.txt; mv ~/report.txt .; rm -rf site"
    model.play(call("bash", command=command, workdir=str(folder)), send("Tidied."))
    app.open(chat)
    app.say("Tidy up")
    app.button("Undo").click()
    expect(app.log).to_contain_text(f"it was moved in and may be the only copy: {folder / 'report.txt'}")
    assert (folder / "site/.git/HEAD").exists()
    app.button("Atlas changed 2 files").click()
    expect(app.dialog).to_contain_text("A Git repository, with all of its history.")
    assert_accessible(app.page)
    app.dialog.get_by_role("button", name="Undo this file").click()
    app.wait_until(lambda: not (folder / "report.txt").exists())
