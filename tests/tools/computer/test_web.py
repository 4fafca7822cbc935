"""The sidebar entry and Settings, in Chromium, on the private desktop."""

from playwright.sync_api import expect

from tests.e2e.axe import assert_accessible
from tests.e2e.conftest import app, browser, page  # noqa: F401
from tests.tools.computer.operating import notes, written


def test_the_human_takes_over_then_exports_and_imports(app, bot, home, tmp_path):  # noqa: F811
    app.open(bot)
    entry = app.section("Computer")
    entry.get_by_role("button", name="Start").click()
    expect(entry).to_contain_text("Private desktop · Running")
    bot.first("open", **notes())

    entry.get_by_role("button", name="Take over").click()
    app.dialog.get_by_role("textbox").press_sequentially("From me\n")
    file = home / "computer/home/notes.txt"
    assert written(file) == "From me\n"
    app.page.keyboard.press("Escape")

    app.button("Settings").click()
    app.dialog.get_by_text("Computer", exact=True).first.click()
    app.button("Check setup").click()
    expect(app.dialog).to_contain_text("All that it needs is there.")
    assert_accessible(app.page)
    with app.page.expect_download() as download:
        app.dialog.get_by_role("link", name="Export").click()
    download.value.save_as(archive := tmp_path / "desktop.tar.gz")
    expect(app.dialog).to_contain_text("Private desktop · Stopped")

    file.unlink()
    with app.page.expect_file_chooser() as chooser:
        app.button("Import…").click()
    chooser.value.set_files(archive)
    app.button("Replace").click()
    expect(app.page.get_by_text("Imported.")).to_be_visible()
    assert file.read_text() == "From me\n"
