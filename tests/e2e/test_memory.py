import pytest
from playwright.sync_api import expect

from botharness.testing import Chat, text
from tests.agent.memory.support import Remote, commit, git
from tests.hosts import HostThread
from tests.support import lay_out


def open_memory(app, chat, tab="Files"):
    app.open(chat)
    app.button("Open Memory").click()
    app.dialog.get_by_role("navigation").get_by_role("button", name=tab).click()


def test_a_file_is_read_edited_and_committed_and_a_clash_loses_no_text(app, chat):
    commit(chat.memory, {"trips/lisbon.md": "# Lisbon\n<b>Friday</b>\n"})
    open_memory(app, chat)
    app.button("trips").click()
    app.button("lisbon.md").click()
    expect(app.dialog.get_by_role("heading", name="Lisbon", exact=True)).to_be_visible()
    expect(app.dialog).to_contain_text("<b>Friday</b>")
    app.dialog.get_by_role("button", name="trips/lisbon.md").click()
    with app.page.expect_download() as download:
        app.dialog.get_by_role("link", name="Download").click()
    assert (download.value.suggested_filename, download.value.path().read_text()[:8]) == ("lisbon.md", "# Lisbon")

    app.dialog.get_by_role("button", name="Edit").click()
    app.dialog.get_by_label("Content").fill("Saturday")
    app.page.keyboard.press("Escape")
    expect(app.dialog).to_contain_text("unsaved changes")
    lay_out(chat.memory, {"trips/lisbon.md": "Sunday"})
    app.button("Save and commit").click()
    expect(app.dialog).to_contain_text("Sunday")
    expect(app.dialog.get_by_label("Content")).to_have_value("Saturday")
    app.button("Save mine anyway").click()
    expect(app.dialog.get_by_label("Content")).to_be_hidden()
    assert git(chat.memory, "show", "HEAD:trips/lisbon.md") == "Saturday"

    app.button("New file").click()
    app.dialog.get_by_label("File name").fill("ideas/茶.md")
    app.dialog.get_by_label("Content").fill("Oolong")
    app.button("Save and commit").click()
    expect(app.button("茶.md")).to_have_attribute("aria-current", "true")

    app.button("Rename").click()
    app.page.get_by_label("Name", exact=True).fill("trips/lisbon.md")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_role("alert")).to_contain_text("lisbon.md exists already.")
    app.page.get_by_label("Name", exact=True).fill("tea.md")
    app.page.keyboard.press("Enter")
    expect(app.button("tea.md")).to_have_attribute("aria-current", "true")
    assert git(chat.memory, "show", "HEAD:tea.md") == "Oolong"
    app.button("Delete").click()
    app.page.get_by_role("dialog", name="Delete tea.md?").get_by_role("button", name="Delete").click()
    expect(app.button("trips")).to_be_visible()
    expect(app.button("tea.md")).to_have_count(0)
    assert git(chat.memory, "status", "--short") == ""


def test_an_edit_outlasts_a_narrower_window_and_back_asks_before_it_discards_it(app, chat):
    other = Chat(chat.host, "Bea")
    app.open(other)
    app.row("Atlas").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Atlas")
    app.button("Open Memory").click()
    app.button("New file").click()
    app.dialog.get_by_label("Content").fill("Oolong")
    app.page.set_viewport_size({"width": 900, "height": 800})
    app.settle()
    app.page.evaluate("history.back()")
    expect(app.dialog).to_contain_text("unsaved changes")
    expect(app.dialog.get_by_label("Content")).to_have_value("Oolong")
    assert app.page.url.endswith(chat.slug)
    app.dialog.get_by_role("button", name="Discard").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Bea")


def test_edit_bot_shows_a_newer_persona_before_it_overwrites_it(app, host, chat):
    app.open(chat)
    app.setting("General", "Name and persona").get_by_role("button", name="Edit").click()
    app.dialog.get_by_label("Persona").fill("Mine")
    lay_out(chat.memory, {"SOUL.md": "Newer"})
    app.button("Save").click()
    expect(app.dialog.get_by_label("The newer version")).to_have_value("Newer")
    assert host.call("persona", slug=chat.slug) == {"persona": "Newer"}
    app.button("Save mine anyway").click()
    expect(app.dialog).to_be_hidden()
    assert host.call("persona", slug=chat.slug) == {"persona": "Mine"}


def test_changes_and_branches_show_and_a_checkpoint_is_restored(app, host, chat):
    git(chat.memory, "switch", "-c", "experiment")
    commit(chat.memory, {"idea.md": "Bold idea"}, "Try an idea")
    git(chat.memory, "switch", "main")
    lay_out(chat.memory, {"MEMORY.md": "Likes tea."})
    host.call("memoryRecoveryHistory", slug=chat.slug)
    open_memory(app, chat, "Uncommitted")
    expect(app.dialog.get_by_role("region", name="MEMORY.md")).to_contain_text("+Likes tea.")

    app.button("History").click()
    app.dialog.get_by_role("button", name="Try an idea experiment").click()
    expect(app.dialog.get_by_role("region", name="idea.md")).to_contain_text("+Bold idea")

    lay_out(chat.memory, {"MEMORY.md": "Ruined."})
    app.button("Checkpoints").click()
    app.dialog.get_by_role("listitem").nth(1).click()
    expect(app.dialog).to_contain_text("+Likes tea.")
    app.button("Restore").click()
    expect(app.dialog).to_contain_text("Restored.")
    assert (chat.memory / "MEMORY.md").read_text() == "Likes tea."


def test_the_sidebar_says_what_the_prompt_leaves_out(app, chat):
    lay_out(chat.memory, {"MEMORY.md": "A small fact of twenty.\n" * 333 + "## Health\nAllergic to nuts.\n"})
    app.open(chat)
    expect(app.details.get_by_role("img", name="left out of the prompt")).to_be_visible()
    expect(app.section("Memory")).to_contain_text("from line 334 on, are left out of the prompt. They include: Health.")


@pytest.fixture
def remote(tmp_path):
    return Remote(tmp_path)


def test_a_bot_is_created_from_git_after_a_mistyped_address(app, home, model, remote):
    remote.publish({"SOUL.md": "Loves maps."})
    with HostThread(home, model.environment | remote.environment) as host:
        app.sign_in(host)
        app.choose("New", "New Bot")
        app.dialog.get_by_label("Name").fill("Twin")
        app.dialog.get_by_role("radio", name="Clone from Git").click()
        app.dialog.get_by_label("Git URL").fill("--bare")
        app.button("Create Bot").click()
        expect(app.dialog.get_by_role("alert")).to_contain_text("HTTPS or SSH")
        app.dialog.get_by_label("Git URL").fill(remote.url)
        app.button("Create Bot").click()
        expect(app.dialog).to_be_hidden()
        (twin,) = host.call("list", query="Twin")["bots"]
        assert host.call("persona", slug=twin["slug"]) == {"persona": "Loves maps."}


def test_start_afresh_from_the_menu(app, chat, model):
    model.script = lambda _: text("OK")
    chat.ask("THE-OLD-TALK")
    app.open(chat)
    app.choose(app.row("Atlas"), "Start afresh")
    expect(app.log).to_contain_text("A new conversation starts here.")
    chat.ask("Hello")
    assert "THE-OLD-TALK" not in model.requests[-1].text
