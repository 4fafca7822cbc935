import re

from playwright.sync_api import expect

from botharness.testing import Chat, call, send, sleep
from tests.e2e.app import App


def asks(model, *calls):
    """The Bot makes these calls, one for each "Go", and says "Heard" to each outcome."""
    waiting = list(calls)

    def script(request):
        if 'kind="decision"' in request.input:
            return send("Heard")
        return waiting.pop(0) if "Go" in request.said else sleep()

    model.script = script


def card(app, title):
    return app.log.get_by_role("group", name=title, exact=True)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def test_a_command_is_shown_with_nothing_hidden_and_settles_in_every_window(app, chat, model):
    command = "echo ran >> count.txt # \u202esafe\u200b\u00a0<b>"
    asks(model, call("bash", command=command, network=True))
    app.open(chat)
    other = App(app.page.context.new_page())
    other.open(chat)
    app.say("Go")
    expect(card(app, "Approval").locator("pre")).to_have_text("echo ran >> count.txt # U+202EsafeU+200B U+00A0<b>")
    expect(app.roster.get_by_label("1 waiting for you")).to_be_visible()
    expect(app.log.get_by_text("Atlas is waiting for you")).to_be_visible()

    card(app, "Approval").get_by_role("button", name="Allow once").dblclick()
    expect(app.message("Heard")).to_be_visible()
    assert (chat.memory / "count.txt").read_text() == "ran\n"
    app.page.reload()
    for window in (app, other):
        expect(card(window, "Approval").get_by_role("status")).to_have_text("Allowed once")
        expect(card(window, "Approval").get_by_role("button")).to_have_count(0)
        expect(window.roster.get_by_label("1 waiting for you")).to_have_count(0)


def test_a_saved_rule_is_listed_and_once_revoked_the_bot_asks_again(app, chat, model):
    asks(model, *[call("bash", command="echo ran >> count.txt", network=True)] * 2)
    app.open(chat)
    app.say("Go")
    press(card(app, "Approval"), "Always allow exactly this")
    expect(app.message("Heard")).to_be_visible()
    rules = app.setting("Access", "Always allowed")
    expect(rules).to_contain_text("echo ran >> count.txt")
    press(rules, "Revoke rule")
    expect(rules).to_contain_text("Nothing yet.")

    app.back_to_chat()
    app.say("Go")
    expect(card(app, "Approval")).to_have_count(2)
    press(card(app, "Approval").last, "Reject")
    expect(card(app, "Approval").last.get_by_role("status")).to_have_text("Rejected")
    assert (chat.memory / "count.txt").read_text() == "ran\n"


def test_questions_are_found_from_the_sidebar_and_take_options_and_text(app, chat, model):
    questions = [
        {"question": "Which day?", "options": ["Monday", "Friday"]},
        {"question": "Who comes?", "options": ["Design", "Sales", "Legal"], "multi_select": True},
    ]
    asks(model, call("ask_user_question", questions=questions))
    chat.ask("Go")
    chat.host.call("pause", slug=chat.slug)
    for number in range(80):
        chat.say(f"Filler {number}")
    app.open(Chat(chat.host, "Borealis"))
    app.roster.get_by_role("link").filter(has=app.page.get_by_label("1 waiting for you")).click()
    app.details.get_by_role("link", name=re.compile("Which day")).click()
    asked = card(app, "Question")
    expect(asked).to_be_in_viewport()

    asked.get_by_label("Monday").click()
    asked.get_by_label("Friday").click()
    expect(asked.get_by_role("button", name="Answer")).to_be_disabled()
    asked.get_by_label("Design").click()
    asked.get_by_label("Legal").click()
    asked.get_by_label("Your answer").last.fill("和财务")
    app.page.keyboard.press("Enter")
    expect(asked.locator(".decision-answer")).to_have_text(["Friday", "Design; Legal; 和财务"])
    expect(app.details.get_by_role("region", name="Waiting for you")).to_have_count(0)


def test_an_assignments_card_waits_through_a_restart_and_ends_with_the_assignment(app, host, chat, model):
    def script(request):
        if request.is_assignment:
            return call("bash", command="true" + "\n" * 80 + "echo tail", network=True)
        return call("create_assignment", purpose="Fetch") + send("On it.") if "Go" in request.said else sleep()

    model.script = script
    app.open(chat)
    app.say("Go")
    expect(card(app, "Approval")).to_contain_text("81 lines. Scroll to read it all.")
    host.restart()
    app.page.reload()
    card(app, "Approval").get_by_role("link", name="Open Session").click()
    expect(app.log.locator("summary", has_text="bash")).to_contain_text("Waiting for you")
    app.page.get_by_role("link", name="Go to the card").click()
    press(app.details, "Stop")
    expect(card(app, "Approval").get_by_role("status")).to_have_text("No longer needed")


def test_a_folder_request_is_declined_or_answered_with_the_picker(app, chat, model, tmp_path):
    folder = tmp_path / "年报 2026"
    folder.mkdir()
    asks(model, *(call("request_workspace_grant", reason=reason) for reason in ("All of it", "The reports")))
    app.open(chat)
    app.say("Go")
    press(card(app, "Folder request"), "Decline")
    expect(app.message("Heard")).to_be_visible()

    app.say("Go")
    second = card(app, "Folder request").filter(has_text="The reports")
    press(second, "Choose a folder")
    app.type_folder(folder)
    press(app.dialog, "Grant this folder")
    expect(card(app, "Folder request").get_by_role("status")).to_have_text(["Rejected", "Granted"])
    expect(second).to_contain_text(str(folder))


def test_a_named_folder_is_granted_with_one_press_and_later_made_writable(app, host, chat, model, tmp_path):
    def writable():
        return [each["orchestratorWrite"] for each in host.call("grants", slug=chat.slug)["grants"]]

    (folder := tmp_path / "年报").mkdir()
    asks(model, *[call("request_workspace_grant", reason="The reports", path=str(folder))] * 2)
    app.open(chat)
    for count, (button, expected) in enumerate([("Grant read-only", False), ("Make writable", True)], start=1):
        app.say("Go")
        expect(card(app, "Folder request").last).to_contain_text(str(folder))
        press(card(app, "Folder request"), button)
        expect(app.message("Heard")).to_have_count(count)
        assert writable() == [expected]
    expect(card(app, "Folder request").get_by_role("status")).to_have_text(["Granted", "Granted"])


def test_another_folder_than_the_one_named_can_be_granted_read_only(app, host, chat, model, tmp_path):
    (folder := tmp_path / "reports").mkdir()
    asks(model, call("request_workspace_grant", reason="To look", path="~"))
    app.open(chat)
    app.say("Go")
    expect(card(app, "Folder request")).to_contain_text("your whole home folder")
    press(card(app, "Folder request"), "Choose another folder")
    app.type_folder(folder)
    app.dialog.get_by_role("radio", name="Read-only").click()
    press(app.dialog, "Grant this folder")
    expect(app.message("Heard")).to_be_visible()
    expect(card(app, "Folder request")).to_contain_text(str(folder))
    assert "It is read-only" in model.requests[-1].input


def test_an_allowed_command_that_runs_on_is_stopped_on_its_card(app, chat, model):
    asks(model, call("bash", command="sleep 60", network=True))
    app.open(chat)
    app.say("Go")
    press(card(app, "Approval"), "Allow once")
    press(card(app, "Approval"), "Still running. Stop it")
    expect(card(app, "Approval").get_by_role("status")).to_have_text("Allowed, then stopped")
    expect(card(app, "Approval").get_by_role("button")).to_have_count(0)


def test_a_change_to_a_git_hook_is_shown_as_a_diff_and_can_be_allowed_for_its_scope(app, host, chat, model, tmp_path):
    hook = tmp_path / "project/.git/hooks/pre-commit"
    hook.parent.mkdir(parents=True)
    hook.write_text("make lint\n")
    chat.grant(tmp_path / "project")
    asks(model, *(call("edit", path=str(hook), old=old, new=new) for old, new in [("lint", "test"), ("test", "all")]))
    app.open(chat)
    app.say("Go")
    expect(card(app, "Approval").locator("[data-change=removed]")).to_have_text("-make lint")
    expect(card(app, "Approval").locator("[data-change=added]")).to_have_text("+make test")
    press(card(app, "Approval"), "Always allow in this scope")
    expect(app.message("Heard")).to_be_visible()
    app.say("Go")
    app.wait_until(lambda: hook.read_text() == "make all\n")
    expect(card(app, "Approval")).to_have_count(1)
