import io
import re

from PIL import Image
from playwright.sync_api import expect

from botharness.testing import Chat, Gate, call, send, sleep, text, wait_for
from tests.chat.attachments.support import upload
from tests.hosts import HostThread


def delegates(model, worker, purpose="Tidy the **notes**", **arguments):
    def script(request):
        if request.is_assignment or "channel_send" not in request.tools:
            return worker(request)
        if "Begin" in request.input:
            return call("create_assignment", purpose=purpose, **arguments) + send("On it.")
        return sleep()

    model.script = script


def report(summary):
    return call("report_to_orchestrator", state="completed", summary=summary)


def test_an_assignment_is_watched_live_steered_resumed_and_stopped(app, chat, model):
    gate = Gate()

    def worker(request):
        if "Once more" in request.input:
            return Gate()
        if "Use digits" in request.input:
            return call("edit", path="a.md", old="two", new="2") + report("Fixed `a.md`")
        return gate + text("Writing it.") + call("write", path="a.md", content="one\ntwo\n")

    delegates(model, worker)
    app.open(chat)
    app.say("Begin")
    app.details.get_by_role("link", name="Tidy the notes").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Tidy the notes")
    expect(app.log).to_contain_text("Tidy the **notes**")
    app.page.get_by_label("Steer this Assignment").fill("Use digits")
    app.page.keyboard.press("Enter")
    expect(app.page.get_by_text("It is read at the next step")).to_be_visible()

    gate.open()
    expect(app.log.locator("[data-change=added]")).to_have_text(["+one +two", "+2"])
    expect(app.log.locator("[data-change=removed]")).to_have_text(["-two"])
    app.log.locator("summary", has_text=re.compile("^edit")).click()
    expect(app.log).to_contain_text("Edited a.md")
    expect(app.details.get_by_role("listitem").filter(has_text="Tidy")).to_contain_text("Fixed a.md")

    app.page.get_by_label("Say how to go on").fill("Once more")
    app.page.keyboard.press("Enter")
    app.page.get_by_role("main").get_by_role("button", name="Stop").click()
    expect(app.log).to_contain_text("The Turn was stopped.")
    expect(app.page.get_by_text("cannot be resumed")).to_be_visible()


def test_a_subagent_is_reached_from_its_assignment_and_leads_back(app, chat, model):
    delegates(model, lambda request: call("run_subagent", task="Count the files") if request.is_assignment else Gate())
    app.open(chat)
    app.say("Begin")
    app.details.get_by_role("link", name="Tidy the notes").click()
    expect(app.log).to_contain_text("Waiting for another Session")
    app.page.get_by_role("link", name="Count the files").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Count the files")
    app.page.get_by_role("link", name="Open the Assignment").click()
    expect(app.page.get_by_role("heading", level=1)).to_have_text("Tidy the notes")


def test_a_long_trajectory_opens_at_its_end_and_keeps_the_place_as_it_grows(app, chat, model):
    model.script = lambda _: send("Yes.")
    for number in range(20):
        chat.ask(f"Question {number}")
    app.page.set_viewport_size({"width": 390, "height": 760})
    app.open(chat)
    app.button("Details").click()
    app.details.get_by_role("link", name="Orchestrator").click()
    expect(app.dialog).to_have_count(0)
    expect(app.page.get_by_role("log", name="Trajectory").get_by_text("Question 19")).to_be_in_viewport()
    expect(app.log.get_by_text("Question 0")).to_have_count(0)

    app.page.get_by_label("Steer with a direct message").fill("y" * 5000)
    app.button("Send").click()
    app.button("Show long texts in full").click()
    expect(app.log.get_by_text("y" * 5000)).to_be_visible()
    assert app.log.evaluate("log => log.scrollWidth <= log.clientWidth")

    app.button("Show earlier").click()
    expect(app.log.get_by_text("Question 0")).to_be_attached()
    chat.ask("One more")
    expect(app.log.get_by_text("One more")).to_be_attached()
    expect(app.log.get_by_text("Question 8")).to_be_in_viewport()
    app.button("Jump to latest").click()
    expect(app.log.get_by_text("One more")).to_be_in_viewport()


def test_each_bot_keeps_its_own_view_of_sessions(app, chat, model, tmp_path):
    delegates(model, lambda _: report("Done"), grant_id=chat.grant(tmp_path / "reports"))
    for _ in range(4):
        chat.ask("Begin")
    other = Chat(chat.host, "Borealis")
    app.open(chat)
    sessions = app.details.get_by_role("region", name="Sessions")
    expect(sessions.get_by_role("listitem")).to_have_count(4)
    sessions.get_by_role("radio", name="All").click()
    expect(sessions.get_by_role("listitem")).to_have_count(5)
    app.button("By workspace").click()
    sessions.get_by_role("button", name="reports").click()
    app.page.reload()
    expect(sessions.get_by_role("radio", name="All")).to_be_checked()
    expect(sessions.get_by_role("button", name="reports")).to_have_attribute("aria-expanded", "false")
    expect(sessions.get_by_role("listitem")).to_have_count(1)

    app.page.goto(f"{chat.host.url}/#/dm/{other.slug}?session=nope")
    expect(app.page.get_by_text("This Bot has no such Session")).to_be_visible()
    expect(sessions.get_by_role("radio", name="Current")).to_be_checked()


def test_the_assignment_limit_is_set_in_settings(app, chat):
    app.open(chat)
    app.button("Settings").click()
    app.dialog.get_by_role("button", name="Assignments").click()
    field = app.dialog.get_by_label("Assignments at once")
    for typed in ("33", "8"):
        field.fill(typed)
        field.press("Enter")
    expect(app.dialog.get_by_role("status")).to_have_text("0 of 8 in use now.")
    assert chat.host.call("assignmentLimit")["limit"] == 8


def test_a_compaction_shows_in_the_working_row_and_in_the_trajectory(app, home, model):
    summary = Gate()
    model.script = lambda request: send("OK") if request.tools else summary + text("They sent filler.")
    with HostThread(home, model.environment | {"BOTHARNESS_CONTEXT_TOKENS": "16000"}) as host:
        chat = Chat(host)
        while all(request.tools for request in model.requests):
            chat.say("lorem ipsum " * 300)
            wait_for(lambda: chat.state() == "idle" or not all(request.tools for request in model.requests))
        app.open(chat)
        expect(app.log.get_by_text("Atlas is summarising older messages")).to_be_visible()
        app.details.get_by_role("link", name="Orchestrator").click()
        summary.open()
        app.log.get_by_text("Older messages were summarised").click()
        expect(app.log).to_contain_text("They sent filler.")


def test_a_picture_that_the_model_saw_is_loaded_when_its_call_is_unfolded(app, chat, model):
    Image.new("RGB", (40, 30), "red").save(picture := io.BytesIO(), "PNG")
    file_id = upload(chat.host, "dot.png", picture.getvalue())["fileId"]
    model.play(call("channel_read_image", message_id="look", attachment_id=file_id), send("Red."))
    chat.ask("Look", messageId="look", attachments=[{"fileId": file_id}])
    app.open(chat)
    app.details.get_by_role("link", name="Orchestrator").click()
    app.log.locator("summary", has_text="channel_read_image").click()
    expect(app.log.get_by_alt_text("A picture that the model was shown")).to_have_js_property("naturalWidth", 40)
