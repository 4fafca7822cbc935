"""A failure shows where it happened, leads to its remedy, and reads as settled only once it is."""

import re

from playwright.sync_api import expect

from botharness.testing import Gate, call, fail, send, wait_for
from tests.agent.assignments.scripts import delegate, play, report
from tests.agent.goals.test_goals import STEPS, goal_with_a_worker
from tests.bots.plans.routes import give_plan, route
from tests.e2e.axe import assert_accessible
from tests.e2e.test_human_inbox import go, item, press
from tests.views.human_inbox.support import group_of


def test_a_turn_that_fails_in_a_group_is_found_there_and_keeps_its_retry(app, host, chat, model):
    group, gate = group_of(chat), Gate()
    give_plan(chat, route(model, "own"))
    model.play(fail(401, "Bad key"), gate + fail(401, "Still bad"), send("Here now"))
    app.open(chat)
    app.row("Team").click()
    app.page.get_by_role("textbox", name="Message Team").fill("@Atlas hello")
    app.page.keyboard.press("Enter")
    expect(app.log).to_contain_text("Atlas could not answer.")

    app.row("Atlas").click()
    expect(app.main.get_by_role("alert")).to_contain_text("Atlas could not answer in Team.")

    go(app, "Inbox")
    app.page.get_by_role("combobox", name="Bot or Group").select_option(label="Team")
    repair = item(app, "Atlas needs your help in Team")
    press(repair, "Retry")
    expect(repair.get_by_role("status")).to_have_text("Trying again…")
    gate.open()
    expect(repair).to_contain_text(re.compile("Still bad.*It failed again."))

    host.call("channelSend", channelId=group, body="Anyone?")
    repair.get_by_role("link", name="Go to source").click()
    expect(app.message("Anyone?")).to_be_visible()
    row = app.log.get_by_role("article").filter(has_text="Still bad")
    expect(row.locator(".notice button")).to_have_text(["API keys", "Model Plan", "Retry"])
    expect(app.button("Retry")).to_have_count(1)
    press(row, "Model Plan")
    expect(app.dialog.get_by_label("Model", exact=True)).to_have_value("own")
    press(app.dialog, "Cancel")
    press(row, "Retry")
    expect(app.message("Here now")).to_be_visible()
    expect(app.button("Retry")).to_have_count(0)


def test_the_overview_has_an_unmentioned_failure_and_a_bot_that_stays_blocked_when_dismissed(app, chat, model):
    play(model, bot=[delegate()], worker=[report("failed", "The disk is full"), report("blocked", "No room")])
    chat.ask("go")
    app.open(chat)
    go(app, "Overview")
    failed = item(app, "Atlas needs your help")
    expect(failed).to_contain_text("The Assignment “Do the job” failed. The disk is full")
    assert_accessible(app.page)
    press(failed, "Retry")
    expect(failed.get_by_role("status")).to_have_text("Blocked")

    press(item(app, "blocked Assignment"), "Dismiss")
    expect(app.button("Undo")).to_be_visible()
    app.page.reload()
    expect(app.page.get_by_role("region", name="Waiting or blocked")).to_contain_text("AtlasBlocked")
    expect(app.page.get_by_role("button", name="idle Bot")).to_have_count(0)


def test_an_assignment_of_a_paused_goal_reads_paused(app, host, chat, model):
    gate = Gate()
    goal_id = goal_with_a_worker(chat, model, gate + call("todo_write", items=STEPS), report())
    app.open(chat)
    assignment = app.section("Sessions").get_by_role("listitem").filter(has_text="Build it")
    expect(assignment).to_contain_text("Working")
    host.call("goalPause", slug=chat.slug, goalId=goal_id)
    gate.open()
    expect(assignment).to_contain_text("Paused")
    host.call("goalResume", slug=chat.slug, goalId=goal_id)
    expect(assignment).to_contain_text("Completed")


def test_a_phone_shows_all_of_why_a_model_is_tried_again_and_a_stop_leaves_a_row(app, chat, model):
    model.script = lambda _: fail(503, "The server is down for repairs, and will be back within the hour")
    app.page.set_viewport_size({"width": 360, "height": 700})
    app.open(chat)
    app.say("Hello")
    reason = app.log.get_by_text("within the hour")
    expect(reason).to_be_in_viewport(ratio=1)
    assert reason.evaluate("text => text.scrollWidth <= text.clientWidth")
    press(app.log, "Try now")
    wait_for(lambda: len(model.requests) == 2)
    press(app.log, "Stop")
    expect(app.log).to_contain_text("Atlas was stopped before it finished.")
