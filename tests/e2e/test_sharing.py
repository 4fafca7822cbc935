import zipfile

from playwright.sync_api import expect

from botharness.testing import send
from tests.data.commands import KEY, skill
from tests.e2e.axe import assert_accessible
from tests.support import lay_out


def download(app, button):
    with app.page.expect_download() as started:
        app.button(button).click()
    return started.value


def test_a_bot_is_shared_and_imported_and_its_messages_exported(app, chat, model, tmp_path):
    files = {"skills/frost/SKILL.md": skill("frost"), "notes/plot.md": "Plot 14.", "notes/keys.md": f"Use {KEY}"}
    lay_out(chat.memory, files)
    chat.host.call("scheduleCreate", slug=chat.slug, title="Water", prompt="Do.", cadence={"everyMinutes": 60})
    model.play(send("Hello."))
    chat.ask("Hi")
    app.open(chat)

    app.choose(app.row("Atlas"), "Share as a zip")
    app.dialog.get_by_role("checkbox", name="notes/").click()
    app.button("Contents of notes/").click()
    secret = app.dialog.get_by_role("checkbox", name="notes/keys.md")
    expect(secret).not_to_be_checked()
    history = app.dialog.get_by_role("switch", name="History")
    history.click()
    expect(app.dialog).to_contain_text("notes/keys.md, line 1: an API key or token")
    expect(app.button("Download with secrets")).to_be_enabled()
    history.click()
    app.dialog.get_by_role("switch", name="Schedules").click()
    saved = download(app, "Download")
    saved.save_as(file := tmp_path / saved.suggested_filename)
    assert file.name == "Atlas.zip"
    chosen = [name for name in zipfile.ZipFile(file).namelist() if not name.startswith(".botharness/")]
    assert chosen == ["SOUL.md", "notes/plot.md", "skills/frost/SKILL.md"]

    app.choose(app.row("Atlas"), "Export messages")
    saved = download(app, "Download")
    assert (saved.suggested_filename, saved.path().read_text().splitlines()[-1]) == ("Atlas.md", "> Hello.")

    app.choose("New", "Import a zip")
    app.dialog.get_by_label("Choose a zip").set_input_files(chat.memory / "notes/plot.md")
    app.button("Import").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("not a zip")
    app.dialog.get_by_label("Choose a zip").set_input_files(file)
    app.dialog.get_by_label("Name").fill("Twin")
    app.button("Import").dblclick()
    expect(app.dialog).to_contain_text("Twin is here, with 4 files and 1 paused schedule.")
    assert len(chat.host.call("list", query="Twin")["bots"]) == 1
    app.button("Open").click()
    expect(app.page.get_by_role("textbox", name="Message Twin")).to_be_visible()

    app.choose(app.row("Atlas"), "Share as a zip")
    expect(history).to_be_visible()
    assert_accessible(app.page)


def test_an_agent_moves_in_from_another_app(app, chat, tmp_path):
    files = {"config.yaml": "", ".env": "", "SOUL.md": "You garden.", "skills/frost/SKILL.md": skill("frost")}
    folder = lay_out(tmp_path / "hermes", files)
    app.open(chat)
    app.choose("New", "Import from another app")
    app.dialog.get_by_role("radio", name="Hermes").click()
    expect(app.dialog.get_by_role("alert")).to_contain_text("no folder at ~/.hermes")
    app.dialog.get_by_label("Its folder on the Host").fill(str(folder))
    app.page.keyboard.press("Enter")
    expect(app.dialog.get_by_role("region", name="Hermes")).to_contain_text("frost")
    app.dialog.get_by_text("Skipped (2)").click()
    expect(app.dialog.get_by_text("Credentials are never imported.")).to_be_visible()
    app.button("Import").click()
    app.button("Open").click()
    expect(app.page.get_by_role("textbox", name="Message Hermes")).to_be_visible()
