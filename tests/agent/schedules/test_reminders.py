"""`set_reminder` takes the time in the person's words."""

import json
from datetime import datetime, timedelta

import pytest

from botharness.testing import call, text
from tests.agent.schedules.timekeeping import clock_at, listed, pass_time
from tests.chat.groups.team import Team


@pytest.fixture
def clock():
    return clock_at("2030-01-02T10:00:00+00:00")


def remind(chat, model, request, *times):
    model.play(*(call("set_reminder", text=f"Stretch {when}", when=when) for when in times), text("Set."))
    chat.ask(request)
    return listed(chat)


def test_a_reminder_fires_once_where_it_was_asked_for(host, model):
    team = Team(host, model)
    team.ada.play(call("set_reminder", text="Stretch", when="in 20 minutes"), text("Set."), text("Stretch!"))
    team.mention(team.ada, "remind us in 20 minutes to stretch")
    team.settle()
    pass_time(team.ada, 1200, times=2)
    assert ([each["body"] for each in team.messages("bot")], team.ada.replies()) == (["Set.", "Stretch!"], [])


@pytest.mark.parametrize(
    ("subject", "kept"),
    [("30 minutes later", "30分钟后提醒我关火"), ("Every evening at 9 PM", "30分钟后提醒我关火"), ("Stove", "Stove")],
)
def test_a_reminder_that_names_only_its_time_keeps_the_persons_words(chat, model, subject, kept):
    model.play(call("set_reminder", text=subject, when="in 30 minutes"), text("Set."))
    chat.ask("30分钟后提醒我关火")
    assert [each["prompt"] for each in listed(chat)] == [kept]


def test_when_the_model_passes_on_part_of_the_time_the_persons_words_count(chat, model):
    (schedule,) = remind(chat, model, "Remind me every Monday at 8:30 to stretch", "Monday 8:30")
    assert schedule["cadence"]["cron"] == "30 8 * * 1"


@pytest.mark.parametrize(
    ("request_", "times", "minutes"),
    [
        ("My train leaves in 2 hours. Remind me a bit before", ["in 90 minutes"], [90]),
        ("Remind me in 10 minutes, and again in 30 minutes", ["in 10 minutes", "in 30 minutes"], [10, 30]),
    ],
)
def test_a_time_that_the_model_worked_out_is_kept(chat, model, clock, request_, times, minutes):
    due = sorted(datetime.fromisoformat(each["nextAt"]) for each in remind(chat, model, request_, *times))
    assert due == [clock.now() + timedelta(minutes=each) for each in minutes]


@pytest.mark.parametrize("when", ["whenever", "2001-01-01T09:00", ""])
def test_a_time_that_cannot_be_meant_sets_nothing(chat, model, when):
    assert remind(chat, model, "Remind me to stretch", when) == []
    assert json.loads(model.requests[-1].results[0])["error"] != "tool-failed"
