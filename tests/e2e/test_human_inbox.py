from playwright.sync_api import expect

from botharness.testing import Chat, Gate, call, fail, send, sleep
from tests.agent.assignments.scripts import delegate, of_worker, play, report
from tests.e2e.axe import assert_accessible
from tests.views.human_inbox.support import does, group_of

#: Headless Chromium shows no notifications, and believes that it always has the focus.
AWAY = """
    document.hasFocus = () => false;
    window.shown = [];
    window.Notification = class {
        static permission = "granted";
        static requestPermission = async () => "granted";
        constructor(title, { body }) { shown.push([title, body ?? null]) }
    }"""


def item(app, name):
    return app.page.get_by_role("main").get_by_role("article", name=name)


def press(within, name):
    within.get_by_role("button", name=name, exact=True).click()


def go(app, name):
    app.page.get_by_role("link", name=name).first.click()


def test_an_approval_is_given_from_the_inbox_and_a_double_click_reaches_no_other(app, host, chat, model):
    other = Chat(host, "Other")
    app.page.add_init_script(AWAY)
    app.open(chat)
    go(app, "Inbox")
    expect(app.page.get_by_text("Nothing needs you")).to_be_visible()
    with app.page.expect_response("**/humanAttention"):
        press(app.page, "Desktop notifications")
    for each in (chat, other):
        does(each, model, call("bash", command="echo ran >> count.txt", network=True))
    first, second = item(app, "Atlas asks for approval"), item(app, "Other asks for approval")
    expect(second).to_contain_text("echo ran >> count.txt")
    expect(app.page.get_by_role("link", name="Inbox")).to_contain_text("2")
    app.wait_until(lambda: ["Other asks for approval", None] in app.page.evaluate("shown"))
    press(first, "Show context")
    expect(first).to_contain_text("cue-0.")
    assert_accessible(app.page)
    for order, name in (("newest", "Other"), ("oldest", "Atlas")):
        app.page.get_by_role("combobox", name="Order").select_option(order)
        expect(item(app, "asks for approval").first).to_contain_text(f"{name} asks")

    first.get_by_role("button", name="Allow once").dblclick(delay=150)
    expect(first.get_by_role("status")).to_have_text("Allowed once")
    chat.wait_until_idle()
    assert (chat.memory / "count.txt").read_text() == "ran\n"
    assert host.call("humanAttentionStatus")["actions"] == 1

    press(second, "Dismiss")
    press(app.page, "Undo")
    second.get_by_role("link", name="Go to source").click()
    expect(app.log.get_by_role("button", name="Allow once")).to_be_visible()
    go(app, "Inbox")
    expect(second).to_be_visible()
    expect(first).to_have_count(0)
    go(app, "Handled")
    expect(item(app, "Atlas asked for approval")).to_contain_text("Allowed once")


def test_the_overview_shows_work_and_takes_answers_and_a_mention_is_answered_in_place(app, host, chat, model):
    group, gate = group_of(chat), Gate()
    does(chat, model, send("Which supplier?", channel_id=group, mention_human_ids=["human"]))
    ask = report("waiting-human", "Which year?")
    play(model, bot=[delegate()], worker=[report("progress", "Found the books"), ask, gate + report()])
    chat.ask("go")
    app.open(chat)
    go(app, "Overview")
    press(item(app, "Assignment waiting"), "Show context")
    expect(item(app, "Assignment waiting")).to_contain_text("Found the books")
    app.page.get_by_role("textbox", name="Answer the Assignment").fill("1999")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_role("region", name="At work")).to_contain_text("Do the job")
    expect(app.page.get_by_role("region", name="Messages today")).to_contain_text("Team")
    expect(app.page.get_by_role("region", name="Memory commits")).to_contain_text("Atlas")
    assert_accessible(app.page)
    expect(app.page.get_by_role("slider", name="By day")).to_be_visible()
    app.page.get_by_role("radio", name="Today").click()
    expect(app.page.get_by_role("slider", name="By day")).to_have_count(0)
    press(app.page, "Statistics")
    expect(app.page.get_by_role("region", name="Tokens")).to_have_count(0)
    app.page.get_by_role("region", name="At work").get_by_role("link", name="Atlas").click()
    app.log.get_by_role("button", name="Atlas is working · 1 Assignment running").click()
    expect(app.log.get_by_role("link", name="Do the job")).to_be_visible()
    gate.open()
    chat.wait_until_idle()
    assert "1999" in of_worker(model)[2].input

    model.script = lambda request: send("Ordered") if "The usual" in request.input else sleep()
    go(app, "Inbox")
    go(app, "Handled")
    expect(item(app, "Assignment waiting")).to_contain_text("You answered: 1999")
    app.page.get_by_role("combobox", name="Bot or Group").select_option(label="Team")
    expect(app.page.get_by_text("Nothing handled yet")).to_be_visible()
    go(app, "Mentions")
    expect(app.page.get_by_role("combobox", name="Bot or Group")).to_have_value(f"channel={group}")
    mention = item(app, "Atlas mentioned you in Team")
    press(mention, "Read and reply")
    mention.get_by_role("textbox").fill("The usual, @atlas")
    press(mention, "Send")
    expect(mention).to_contain_text("Ordered")
    expect(mention.locator(".mention").last).to_have_text("@Atlas")
    press(app.page, "Mark all read")
    expect(app.button("Mark all read")).to_be_disabled()
    assert host.call("humanAttentionStatus") == {"actions": 0, "mentions": 0, "unread": 0}


def test_a_failed_turn_is_retried_from_the_inbox(app, chat, model):
    model.play(fail(401, "Bad key"), send("Here now"))
    app.open(chat)
    chat.say("Hello")
    go(app, "Inbox")
    repair = item(app, "Atlas needs your help")
    expect(repair).to_contain_text("Bad key")
    assert_accessible(app.page)
    press(repair, "Retry")
    expect(repair.get_by_role("status")).to_have_text("Settled")
    expect(app.row("Atlas")).to_contain_text("Here now")
