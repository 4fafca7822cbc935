"""A schedule keeps wall-clock time."""

import random
from datetime import UTC, datetime, timedelta
from itertools import islice, pairwise
from zoneinfo import ZoneInfo

import pytest

from botharness.agent.schedules.cadence import Cadence, catch_up, times
from botharness.core.errors import Refusal
from tests.agent.schedules.timekeeping import create

BERLIN = "Europe/Berlin"


def test_previews_are_right_across_clock_changes(host):
    for cron, after, expected in [
        ("0 9 * * 1-5", "2026-10-23T09:00", ["2026-10-26T09:00:00+01:00"]),
        ("0 9 * * 1-5", "2027-03-26T09:00", ["2027-03-29T09:00:00+02:00"]),
        ("30 2 * * *", "2027-03-27T12:00", ["2027-03-28T03:00:00+02:00", "2027-03-29T02:30:00+02:00"]),
        ("30 2 * * *", "2027-10-30T12:00", ["2027-10-31T02:30:00+02:00", "2027-11-01T02:30:00+01:00"]),
        ("30 2 * * *", "2027-10-31T02:10+01:00", ["2027-11-01T02:30:00+01:00"]),
        ("0 * * * *", "2027-10-31T01:30", ["2027-10-31T02:00:00+02:00", "2027-10-31T02:00:00+01:00"]),
    ]:
        cadence = {"cron": cron, "timeZone": BERLIN}
        assert host.call("schedulePreview", cadence=cadence, after=after, count=len(expected))["times"] == expected


@pytest.mark.parametrize("zone", [BERLIN, "America/Santiago", "Australia/Lord_Howe", "Africa/Cairo", "Asia/Shanghai"])
def test_a_daily_time_comes_once_on_each_day_of_the_year(zone):
    rng = random.Random(zone)
    for hour in (0, 1, 2, 3, rng.randrange(4, 23)):
        cadence = Cadence(cron=f"{rng.randrange(60)} {hour} * * *", time_zone=zone)
        due, days = next(times(cadence, datetime(2027, 1, 1, tzinfo=UTC))), []
        for _ in range(366):
            days.append(due.astimezone(ZoneInfo(zone)).date())
            missed, due = catch_up(cadence, due, due + timedelta(seconds=rng.uniform(0, 7200)))
            assert missed == 0
        assert {later - earlier for earlier, later in pairwise(days)} == {timedelta(days=1)}


def test_an_interval_keeps_its_beat_and_has_no_minimum():
    start = datetime(2027, 1, 1, tzinfo=UTC)
    assert catch_up(Cadence(every_minutes=30), start, start + timedelta(minutes=100)) == (3, start + timedelta(hours=2))
    assert [time.second for time in islice(times(Cadence(every_minutes=0.05), start), 3)] == [3, 6, 9]


def test_a_bad_cadence_is_refused_with_its_cause(chat):
    for cadence, cause in [
        ({}, "exactly one"),
        ({"cron": "0 9 * * *", "everyMinutes": 5}, "exactly one"),
        ({"cron": "0 0 9 * * *"}, "five fields"),
        ({"cron": " "}, "five fields"),
        ({"cron": "0 25 * * *"}, "Bad hour"),
        ({"cron": "0 9 30 2 *"}, "day-of-month"),
        ({"cron": "0 0 */20 * 1L"}, "No date matches"),
        ({"cron": "0 9 * * *", "timeZone": "Mars/Olympus"}, "IANA"),
        ({"cron": "0 9 * * *", "timeZone": "../Europe"}, "IANA"),
        ({"cron": "0 9 * * *", "timeZone": "Europe"}, "IANA"),
        ({"everyMinutes": 0}, "Every minutes"),
        ({"everyMinutes": 1e30}, "Every minutes"),
        ({"at": "tomorrow"}, "not a date"),
        ({"at": "2001-01-01T09:00Z"}, "in the past"),
        ({"at": "9999-12-31T23:59-12:00"}, "year"),
    ]:
        with pytest.raises(Refusal, match=cause) as refused:
            chat.host.call("scheduleCreate", slug=chat.slug, title="T", prompt="P", cadence=cadence)
        assert refused.value.code == "invalid-input"
    assert chat.host.call("schedules", slug=chat.slug) == {"schedules": []}


def test_a_zone_is_stored_under_a_name_that_every_host_knows(chat):
    daily = {"cron": "0 9 * * *"}
    assert create(chat, daily | {"timeZone": "europe/berlin"})["cadence"]["timeZone"] == "Europe/Berlin"
    for of_this_host_only in ("localtime", "right/UTC", "posixrules"):
        with pytest.raises(Refusal, match="not an IANA time zone"):
            create(chat, daily | {"timeZone": of_this_host_only})


def test_a_past_time_is_refused_on_the_humans_clock(host, chat):
    host.call("timeZoneSet", timeZone="Asia/Tokyo")
    with pytest.raises(Refusal, match=r"2001-01-01 09:00 \+0900 is in the past: it is now .* \+0900"):
        create(chat, {"at": "2001-01-01T09:00"})
