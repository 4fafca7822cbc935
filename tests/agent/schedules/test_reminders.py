"""`set_reminder` takes the time in the person's words, and a plain reminder comes without the model."""

import json
from datetime import datetime, timedelta

import pytest

from botharness.testing import Gate, call, sleep, text, wait_for
from tests.agent.schedules.timekeeping import clock_at, create, listed, on, outcomes, pass_time, settle, use
from tests.chat.groups.team import Team


@pytest.fixture
def clock():
    return clock_at("2030-01-02T10:00:00+00:00")


def remind(chat, model, request, *times):
    model.play(*(call("set_reminder", text=f"Stretch {when}", when=when) for when in times), text("Set."))
    chat.ask(request)
    return listed(chat)


@pytest.mark.parametrize(("is_job", "said"), [(False, "⏰ Stretch"), (True, "Stretch!")])
def test_a_reminder_fires_once_where_it_was_asked_for(host, model, is_job, said):
    team = Team(host, model)
    reminder = call("set_reminder", text="Stretch", when="in 20 minutes", is_job=is_job)
    team.ada.play(reminder, text("Set."), text("Stretch!"))
    team.mention(team.ada, "remind us in 20 minutes to stretch")
    team.settle()
    pass_time(team.ada, 1200, times=2)
    assert ([each["body"] for each in team.messages("bot")], team.ada.replies()) == (["Set.", said], [])


def test_the_conversation_knows_only_the_latest_reminders(chat, model):
    (schedule,) = remind(chat, model, "Remind me to stretch", "every hour")
    pass_time(chat, 3600, times=5)
    model.play(text("Will do."))
    chat.ask("Stop that")
    assert chat.replies() == ["Set.", *["⏰ Stretch every hour"] * 5, "Will do."]
    assert outcomes(chat, schedule) == ["sent"] * 5
    assert (len(model.requests), model.requests[-1].input.count("Stretch every hour")) == (3, 3)


def test_a_late_reminder_comes_once_and_says_when_it_was_due(chat, model):
    create(chat, {"everyMinutes": 60}, prompt="Pills", verbatim=True)
    pass_time(chat, 5 * 3600)
    assert (chat.replies(), model.requests) == (["⏰ Pills (was due Wed 2030-01-02 11:00 +0000)"], [])


def test_a_reminder_gives_away_no_key(chat, model):
    on(chat, "scheduleRunNow", create(chat, {"everyMinutes": 60}, prompt=f"Renew {model.API_KEY}", verbatim=True))
    assert chat.replies() == ["⏰ Renew [redacted]"]


def test_a_reminder_neither_waits_for_a_running_job_nor_is_taken_for_its_work(chat, model):
    gate = Gate()
    model.play(gate + sleep(), text("Hello."))
    on(chat, "scheduleRunNow", create(chat, {"everyMinutes": 60}))
    wait_for(lambda: model.requests)
    on(chat, "scheduleRunNow", create(chat, {"everyMinutes": 60}, prompt="Pills", verbatim=True))
    assert chat.replies() == ["⏰ Pills"]
    gate.open()
    settle(chat)
    chat.ask("Hi")
    assert model.requests[-1].input.count("Pills") == 1


def test_a_paused_bot_keeps_a_reminder_until_it_is_resumed(host, chat, model):
    create(chat, {"everyMinutes": 60}, prompt="Pills", verbatim=True)
    host.call("pause", slug=chat.slug)
    pass_time(chat, 3600, times=2)
    assert chat.replies() == []
    model.play(text("Your pills."))
    host.call("resume", slug=chat.slug)
    settle(chat)
    assert chat.replies() == ["Your pills."]


def test_a_reminder_can_become_a_job_and_a_reminder_again(chat, model):
    schedule = create(chat, {"everyMinutes": 60}, verbatim=True)
    assert use(chat, model, "bot_schedule_list")[0]["verbatim"]
    use(chat, model, "bot_schedule_update", id=schedule["id"], prompt="Sum up", verbatim=False)
    model.play(text("All quiet."))
    pass_time(chat, 3600)
    on(chat, "scheduleUpdate", schedule, verbatim=True)
    pass_time(chat, 3600)
    assert chat.replies()[-2:] == ["All quiet.", "⏰ Sum up"]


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
        ("Remind me tomorrow at 3pm to call", ["2030-01-02T15:00"], [29 * 60]),
        ("Could I have a reminder at 4:15 pm tomorrow?", ["2030-01-02 16:15 +0000"], [30 * 60 + 15]),
        ("Rent is due Friday at 5pm. Remind me Wednesday", ["2030-01-02T17:00"], [7 * 60]),
        ("Remind me when check-in opens for my flight tomorrow at 3pm", ["2030-01-02T15:00"], [5 * 60]),
        ("It is tomorrow at 3pm. Remind me ahead of it", ["2030-01-03T14:00"], [28 * 60]),
        ("Remind me in 10 minutes, and again in 30 minutes", ["in 10 minutes", "in 30 minutes"], [10, 30]),
    ],
)
def test_a_time_that_the_model_worked_out_is_kept_unless_it_forgot_the_day(
    chat, model, clock, request_, times, minutes
):
    due = sorted(datetime.fromisoformat(each["nextAt"]) for each in remind(chat, model, request_, *times))
    assert due == [clock.now() + timedelta(minutes=each) for each in minutes]


@pytest.mark.parametrize("when", ["whenever", "2001-01-01T09:00", ""])
def test_a_time_that_cannot_be_meant_sets_nothing(chat, model, when):
    assert remind(chat, model, "Remind me to stretch", when) == []
    assert json.loads(model.requests[-1].results[0])["error"] != "tool-failed"
