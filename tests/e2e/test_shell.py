import re

from playwright.sync_api import expect

from botharness.testing import Chat, Gate, call, send, sleep
from tests.e2e.axe import assert_accessible


def test_create_edit_pause_and_resume_a_bot(app, chat, model):
    model.play(send("Awake."))
    app.open(chat)
    app.choose("New", "New Bot")
    app.dialog.get_by_label("Name").fill("小林")
    app.dialog.get_by_label("Roles").fill("研究员，Editor, ")
    app.dialog.get_by_label("Persona").fill("Be brief.")
    app.button("Create Bot").dblclick()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("小林")
    (bot,) = chat.host.call("list", query="小林")["bots"]
    assert bot["roles"] == ["研究员", "Editor"]

    app.setting("General", "Name and persona").get_by_role("button", name="Edit").click()
    expect(app.dialog.get_by_label("Persona")).to_have_value(re.compile("Be brief."))
    chat.host.call("update", slug=bot["slug"], patch={"persona": "Changed meanwhile."})
    app.dialog.get_by_label("Name").fill("Lin")
    app.button("Save").click()
    app.back_to_chat()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Lin")
    assert "Changed meanwhile." in chat.host.call("persona", slug=bot["slug"])["persona"]

    app.button("Pause").click()
    banner = app.page.get_by_role("status").filter(has_text="Lin is paused.")
    expect(banner).to_be_visible()
    app.say("Wake up")
    banner.get_by_role("button", name="Resume").click()
    expect(app.message("Awake.")).to_be_visible()
    assert_accessible(app.page)


def test_a_reply_is_unread_until_it_is_seen(app, chat, model):
    model.play(send("**Done** at last"))
    other = Chat(chat.host, "Borealis")
    app.open(chat)
    other.ask("Status?")
    row = app.roster.get_by_role("link", name=re.compile("^Borealis"))
    expect(row).to_contain_text("Done at last")
    expect(row.get_by_label("1 unread")).to_be_visible()
    expect(app.page).to_have_title("(1) Atlas · BotHarness")

    row.click()
    expect(app.log.get_by_text("New", exact=True)).to_be_visible()
    expect(app.page).to_have_title("Borealis · BotHarness")


def test_an_assignment_can_be_stopped(app, chat, model):
    def script(request):
        if request.is_assignment:
            return Gate()
        return call("create_assignment", purpose="Count") + send("Counting.") if "Begin" in request.input else sleep()

    model.script = script
    app.open(chat)
    app.say("Begin")
    app.details.get_by_role("button", name="Stop").click()
    expect(app.details.get_by_role("listitem").filter(has_text="Count")).to_contain_text("Stopped")


def test_theme_and_language_are_remembered(app, chat):
    app.open(chat)
    app.button("Settings").click()
    app.button("Appearance").click()
    app.page.get_by_role("radio", name="Dark").click()
    app.page.get_by_role("radio", name="简体中文").click()
    app.page.reload()
    expect(app.page.get_by_label("给 Atlas 发消息")).to_be_visible()
    expect(app.page.locator("html")).to_have_attribute("lang", "zh-CN")
    expect(app.page.locator("body")).to_have_css("background-color", "rgb(24, 25, 29)")


def test_at_390_px_everything_is_reachable_and_nothing_overflows(app, chat, model):
    model.play(send("x" * 300 + "\n\n```\n" + "y" * 300 + "\n```"))
    other = Chat(chat.host, "A very long name " * 4)
    other.ask("z" * 300)
    app.page.set_viewport_size({"width": 390, "height": 760})
    app.open(chat)
    app.button("Roster").click()
    app.roster.get_by_role("link", name=re.compile("^A very long")).click()
    expect(app.button("Copy code")).to_be_in_viewport()
    expect(app.button("Send")).to_be_in_viewport(ratio=1)
    assert app.page.evaluate("document.documentElement.scrollWidth") == 390
    assert app.log.evaluate("log => log.scrollWidth <= log.clientWidth")

    app.button("Details").click()
    expect(app.section("Sessions").get_by_role("link", name="Orchestrator")).to_be_in_viewport()
    assert app.details.locator("> div").evaluate("entries => entries.scrollWidth <= entries.clientWidth")
    app.page.keyboard.press("Escape")
    expect(app.button("Details")).to_be_focused()
