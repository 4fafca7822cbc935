"""A schedule fires once for each time, and costs nothing in between."""

from datetime import UTC, datetime

import pytest

from botharness.core.errors import Refusal
from botharness.testing import Chat, Gate, fail, send, sleep, wait_for
from tests.agent.schedules.timekeeping import (
    DAY,
    clock_at,
    create,
    history,
    listed,
    on,
    outcomes,
    pass_time,
    pending,
    settle,
    use,
)
from tests.agent.usage.spending import costing, run_on
from tests.hosts import HostProcess


@pytest.fixture
def clock():
    return clock_at("2027-06-01T00:00Z")


def test_a_default_bot_makes_no_model_call_in_seven_days(host, model, clock):
    slug = host.call("openBot")["bot"]["slug"]
    for _ in range(7 * 24):
        clock.advance(3600)
        assert host.call("get", slug=slug)["bot"]["aggregateState"] == "idle"
    assert (model.requests, clock.sleeps, host.query("SELECT * FROM admissions")) == ([], [], [])


def test_a_reminder_that_the_bot_sets_comes_once_in_the_channel_that_asked(chat, model, clock):
    chat.host.call("timeZoneReport", timeZone="Asia/Shanghai")
    made = use(chat, model, "bot_schedule_create", title="Tea", prompt="BREW", once_at="2027-06-01T15:00")
    assert made["next"] == "Tue 2027-06-01 15:00 +0800"
    assert "Asia/Shanghai" in model.requests[0].text

    model.play(send("Tea time"))
    pass_time(chat, 7 * 3600 - 1)
    assert len(model.requests) == 2
    pass_time(chat, 1)
    mail = model.requests[2].input
    assert ("BREW" in mail, f'channel="{chat.channel_id}"' in mail, "late=" in mail) == (True, True, False)
    pass_time(chat, DAY)
    assert (chat.replies()[-1], len(model.requests), clock.sleeps) == ("Tea time", 3, [])


def test_many_schedules_share_one_timer(host, chat, clock):
    for each in (chat, Chat(host, "Other")):
        for minutes in (0.5, 7, 90):
            create(each, {"everyMinutes": minutes})
    wait_for(lambda: clock.sleeps == [30])


def test_a_stored_zone_outlasts_a_change_of_the_humans(host, chat):
    host.call("timeZoneReport", timeZone="Asia/Shanghai")
    schedule = create(chat, {"cron": "30 14 * * *"})
    host.call("timeZoneSet", timeZone="America/New_York")
    assert host.call("timeZoneReport", timeZone="UTC") == {"timeZone": "America/New_York", "chosen": True}
    host.restart()
    pass_time(chat, 1800, times=48)
    assert history(chat, schedule) == [{"at": "2027-06-01T06:30:00.000Z", "outcome": "fired"}]


def test_the_hosts_zone_is_the_fallback_and_a_restart_under_another_moves_nothing(home, model):
    with HostProcess(home, model.environment | {"TZ": "Asia/Shanghai"}) as host:
        schedule = create(chat := Chat(host), {"cron": "30 14 1 1 *"})
        host.environment["TZ"] = "America/New_York"
        host.restart()
        assert host.call("timeZone")["timeZone"] == "America/New_York"
        assert schedule["cadence"]["timeZone"] == "Asia/Shanghai"
        assert listed(chat)[0]["nextAt"].endswith("-01-01T06:30:00.000Z")


def test_three_missed_days_make_one_late_firing(host, chat, model, clock):
    host.call("timeZoneSet", timeZone="UTC")
    schedule = create(chat, {"cron": "0 9 * * *"})
    host.stop()
    clock.advance(3 * DAY)
    host.start()
    settle(chat)
    (request,) = model.requests
    assert 'late="true" due="Tue 2027-06-01 09:00 +0000" missed="2"' in request.input
    (firing,) = history(chat, schedule)
    assert (firing["dueAt"], firing["missed"]) == ("2027-06-01T09:00:00.000Z", 2)
    assert listed(chat)[0]["nextAt"] == "2027-06-04T09:00:00.000Z"


def test_a_kill_while_a_reminder_fires_delivers_it_once(host_process, model):
    chat = Chat(host_process)
    model.play(Gate() + send("Stretch!"), send("Stretch!"))
    schedule = create(chat, {"at": datetime.now(UTC).isoformat()})
    wait_for(lambda: model.requests)
    host_process.kill()
    host_process.start()
    chat.wait_for_reply("Stretch!")
    chat.wait_until_idle()
    assert (chat.replies(), outcomes(chat, schedule)) == (["Stretch!"], ["fired"])
    assert model.requests[-1].text.count("TIME-TO-STRETCH") == 1


def test_a_bad_key_leaves_one_row_and_one_pending_firing(host, chat, model):
    model.script = lambda _: fail(401)
    schedule = create(chat, {"everyMinutes": 30})
    pass_time(chat, 1800, times=48)
    assert (len(model.requests), len(chat.messages("system")), pending(host)) == (1, 1, ["schedule"])
    assert outcomes(chat, schedule) == ["fired", "fired"] + ["merged"] * 46

    model.play(send("Back"))
    assert chat.ask("Try now") == ["Back"]
    pass_time(chat, 1800)
    assert outcomes(chat, schedule)[-1] == "fired"


def test_a_spend_cap_stops_a_schedule_too(host, chat, model):
    run_on(chat, model)
    host.call("spendCapSet", slug=chat.slug, dollars=1)
    model.script = lambda _: costing(sleep(), 2)
    create(chat, {"everyMinutes": 1})
    pass_time(chat, 60)
    wait_for(lambda: chat.messages("system"))
    pass_time(chat, 60, times=10)
    assert (len(model.requests), len(chat.messages("system")), pending(host)) == (1, 1, ["schedule"])


def test_a_paused_bot_keeps_one_firing_of_each_schedule_that_still_stands(host, chat, model):
    host.call("pause", slug=chat.slug)
    _, deleted, off = (create(chat, {"everyMinutes": 1}, prompt=name) for name in ("KEPT", "DELETED", "OFF"))
    pass_time(chat, 60, times=5)
    on(chat, "scheduleDelete", deleted)
    on(chat, "scheduleUpdate", off, enabled=False)
    host.call("resume", slug=chat.slug)
    chat.wait_until_idle()
    (request,) = model.requests
    assert [request.input.count(name) for name in ("KEPT", "DELETED", "OFF")] == [1, 0, 0]


def test_an_unseen_firing_follows_its_schedules_edits(host, chat, model):
    host.call("pause", slug=chat.slug)
    kept, deleted = (create(chat, {"everyMinutes": 1}, prompt="OLD") for _ in range(2))
    once = create(chat, {"at": "2027-06-01T00:01Z"}, prompt="OLD")
    pass_time(chat, 60)
    for schedule, prompt in ((kept, "KEPT"), (deleted, "DELETED"), (once, "ONCE")):
        on(chat, "scheduleUpdate", schedule, prompt=prompt)
    pass_time(chat, 60)
    on(chat, "scheduleDelete", deleted)
    host.call("resume", slug=chat.slug)
    chat.wait_until_idle()
    shown = "".join(request.input for request in model.requests)
    assert [shown.count(name) for name in ("OLD", "KEPT", "DELETED", "ONCE")] == [0, 1, 0, 1]


def test_run_now_and_a_new_title_leave_the_next_time_alone(chat, model):
    schedule = create(chat, {"everyMinutes": 60})
    pass_time(chat, 600)
    on(chat, "scheduleRunNow", schedule)
    on(chat, "scheduleUpdate", schedule, title="Walk", cadence={"everyMinutes": 60})
    settle(chat)
    assert (len(model.requests), history(chat, schedule)[0]["manual"]) == (1, True)
    assert listed(chat)[0]["nextAt"] == schedule["nextAt"]


def test_turning_a_schedule_on_again_makes_up_for_nothing(chat, model):
    schedule = create(chat, {"everyMinutes": 60}, enabled=False)
    pass_time(chat, DAY)
    assert on(chat, "scheduleUpdate", schedule, enabled=True)["schedule"]["nextAt"] == "2027-06-02T01:00:00.000Z"
    assert model.requests == []


def test_the_bot_manages_only_its_own_unlocked_schedules(host, chat, model):
    schedule = create(chat, {"cron": "0 9 * * *", "timeZone": "Asia/Tokyo"})
    foreign = create(Chat(host, "Other"), {"everyMinutes": 5})
    changed = use(chat, model, "bot_schedule_update", id=schedule["id"], cron="0 8 * * *")
    assert changed["when"] == "at cron 0 8 * * * (Asia/Tokyo)"
    assert [each["prompt"] for each in use(chat, model, "bot_schedule_list")] == ["TIME-TO-STRETCH"]
    assert use(chat, model, "bot_schedule_delete", id=foreign["id"])["error"] == "not-found"

    on(chat, "scheduleUpdate", schedule, locked=True)
    assert use(chat, model, "bot_schedule_update", id=schedule["id"], enabled=False)["error"] == "locked"
    assert use(chat, model, "bot_schedule_delete", id=schedule["id"])["error"] == "locked"
    on(chat, "scheduleUpdate", schedule, locked=False)
    use(chat, model, "bot_schedule_delete", id=schedule["id"])
    assert listed(chat) == []


def test_finished_reminders_make_way_and_live_schedules_have_a_limit(host, chat):
    host.call("pause", slug=chat.slug)
    for _ in range(30):
        create(chat, {"at": "2027-06-01T00:01Z"})
    pass_time(chat, 60)
    for _ in range(100):
        create(chat, {"everyMinutes": 60})
    with pytest.raises(Refusal, match="100 schedules"):
        create(chat, {"everyMinutes": 60})
    assert (len(listed(chat)), len(pending(host))) == (110, 30)


def test_a_finished_one_off_stays_finished_when_switched_off_and_on(chat, model):
    schedule = create(chat, {"at": "2027-06-01T00:01Z"})
    pass_time(chat, 60)
    for enabled in (False, True):
        on(chat, "scheduleUpdate", schedule, enabled=enabled)
    pass_time(chat, 1)
    assert outcomes(chat, schedule) == ["fired"]
