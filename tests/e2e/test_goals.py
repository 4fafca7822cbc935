"""Goals and checklists in the sidebar."""

import re

from playwright.sync_api import expect

from botharness.testing import call, send


def test_a_goal_shows_the_bots_progress_and_can_be_paused_resumed_and_cancelled(app, chat, model):
    def take_it_up(request):
        goal_id = re.search(r'goal="(\w+)"', request.input)[1]
        steps = [{"text": "List districts", "state": "done"}, {"text": "Book viewings"}]
        update = call("goal_update", goal_id=goal_id, progress="Two leads", check_in_minutes=60)
        return update + call("todo_write", items=steps) + send("On it")

    model.play(take_it_up)
    app.open(chat)
    app.button("New goal").click()
    app.dialog.get_by_label("Goal", exact=True).fill("Find a flat")
    app.button("Create").click()
    goals = app.section("Goals")
    expect(goals).to_contain_text(re.compile("Find a flat.*Two leads.*Next check.*1/2.*Book viewings"))

    app.button("Find a flat").click()
    app.dialog.get_by_role("button", name="Pause").click()
    expect(app.button("Check now")).to_be_disabled()
    app.dialog.get_by_role("button", name="Resume").click()
    expect(app.dialog).to_contain_text("Next check")
    app.button("Cancel goal").dblclick()
    app.button("Cancel for good").click()
    expect(app.dialog).to_contain_text("Cancelled")
    app.page.keyboard.press("Escape")
    expect(goals).to_contain_text("1 closed")
