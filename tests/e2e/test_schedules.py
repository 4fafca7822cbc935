"""The Human makes, tries and locks a schedule."""

import re

import pytest
from playwright.sync_api import expect

from botharness.testing import send
from tests.agent.schedules.timekeeping import clock_at, create, listed, pass_time, settle
from tests.hosts import HostThread, bare_environment


@pytest.fixture
def host(home, model):
    with HostThread(home, bare_environment(**model.environment), clock_at("2031-06-06T00:00Z")) as host:
        yield host


def test_a_schedule_is_previewed_in_the_browsers_zone_then_run_locked_and_deleted(app, page, chat, model):
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "Asia/Tokyo"})
    app.open(chat)
    app.wait_until(lambda: chat.host.call("timeZone")["timeZone"] == "Asia/Tokyo")
    app.button("New schedule").click()
    app.dialog.get_by_label("Title").fill("<b>Stand-up</b>")
    app.dialog.get_by_label("What to do").fill("Ask me for my plan")
    app.dialog.get_by_label("Time", exact=True).fill("09:30")
    for day in ("Sat", "Sun"):
        app.button(day).click()
    times = app.dialog.get_by_role("list", name="Next times").get_by_role("listitem")
    expect(times).to_have_text([re.compile(rf"{day}.*9:30\sAM") for day in ("Fri, Jun 6", "Mon, Jun 9", "Tue, Jun 10")])
    app.button("Create").click()
    expect(app.section("Schedules")).to_contain_text("Weekdays at 09:30")
    assert listed(chat)[0]["nextAt"] == "2031-06-06T00:30:00.000Z"

    model.play(send("What is your plan?"))
    app.button("<b>Stand-up</b>").click()
    app.button("Run now").dblclick(delay=150)
    expect(app.dialog.get_by_role("list", name="History")).to_contain_text("Sent to the Bot Manually")
    app.dialog.get_by_role("switch", name="Lock").click()
    app.wait_until(lambda: listed(chat)[0]["locked"])
    expect(app.dialog.get_by_role("list", name="History").get_by_role("listitem")).to_have_count(1)
    app.button("Delete").dblclick()
    app.button("Delete for good").click()
    expect(app.message("What is your plan?")).to_be_visible()
    assert listed(chat) == []


def test_a_bad_expression_is_explained_and_an_edit_adds_a_check(app, chat, model):
    schedule = create(chat, {"everyMinutes": 120})
    app.open(chat)
    app.button("Stretch").click()
    app.dialog.get_by_role("button", name="Edit").click()
    app.dialog.get_by_label("Check command").fill("echo all-quiet")
    app.button("Save").click()
    history = app.dialog.get_by_role("list", name="History")
    history.get_by_text("First output noted").click()
    expect(history.get_by_text("all-quiet")).to_be_visible()
    assert listed(chat)[0]["nextAt"] == schedule["nextAt"]
    settle(chat)
    pass_time(chat, 7200, times=3)
    expect(history).to_contain_text("No change × 3")
    assert model.requests == []

    app.dialog.get_by_role("button", name="Edit").click()
    app.dialog.get_by_role("radio", name="Cron").click()
    app.dialog.get_by_label("Cron expression").fill("0 25 * * *")
    expect(app.dialog.get_by_role("alert")).to_contain_text("Bad hour")


def test_times_are_on_the_humans_clock_which_is_named_where_the_browsers_differs(app, page, host, chat):
    page.context.new_cdp_session(page).send("Emulation.setTimezoneOverride", {"timezoneId": "America/New_York"})
    host.call("timeZoneSet", timeZone="Asia/Tokyo")
    create(chat, {"cron": "0 9 * * *"})
    chat.say("Hello")
    app.open(chat)
    expect(app.message("Hello").locator("time")).to_have_text(re.compile(r"9:0\d\sAM GMT\+9"))
    expect(app.section("Schedules")).to_contain_text(re.compile(r"at 09:00 \(Asia/Tokyo\).*9:00\sAM GMT\+9"))

    app.button("New schedule").click()
    app.dialog.get_by_label("Title").fill("Dentist")
    app.dialog.get_by_label("What to do").fill("x" * 4001)
    app.dialog.get_by_role("radio", name="Once").click()
    app.dialog.get_by_label("Date and time").fill("2031-07-01T09:00")
    app.button("Create").click()
    prompt, alert = app.dialog.get_by_label("What to do"), app.dialog.get_by_role("alert")
    expect(prompt).to_have_accessible_error_message("This is too long. The limit is 4,000 characters.")
    expect(prompt).to_be_focused()
    app.dialog.get_by_label("Title").fill("Dentist, again")
    expect(alert).to_be_visible()
    prompt.fill("Remind me")
    expect(alert).to_be_hidden()
    expect(prompt).to_have_value("Remind me")
    app.button("Create").click()
    expect(app.dialog).to_be_hidden()
    assert {each["title"]: each["nextAt"] for each in listed(chat)}["Dentist, again"] == "2031-07-01T00:00:00.000Z"


def test_the_human_can_choose_a_time_zone(app, host, chat):
    app.open(chat)
    app.button("Settings").click()
    app.dialog.get_by_text("Time zone", exact=True).click()
    app.dialog.get_by_role("combobox", name="Time zone").select_option("Europe/Berlin")
    expect(app.dialog.get_by_role("switch", name="Follow this browser")).not_to_be_checked()
    assert host.call("timeZone") == {"timeZone": "Europe/Berlin", "chosen": True}


def test_a_plain_reminder_is_made_in_the_editor_and_needs_no_model(app, chat, model):
    app.open(chat)
    app.button("New schedule").click()
    app.dialog.get_by_label("Title").fill("Pills")
    app.dialog.get_by_label("What to do").fill("Take your pills")
    app.dialog.get_by_role("switch", name="Just send this text").click()
    expect(app.dialog.get_by_role("switch", name="whole conversation")).to_have_count(0)
    app.button("Create").click()
    app.button("Pills").click()
    app.button("Run now").click()
    expect(app.dialog.get_by_role("list", name="History")).to_contain_text("Reminder sent")
    assert (chat.replies(), model.requests) == (["⏰ Take your pills"], [])
