"""A time in the person's own words means what they meant, or is refused."""

import random
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from botharness.agent.schedules.cadence import Cadence, settle
from botharness.agent.schedules.phrases import as_asked, cadence_of
from botharness.core.errors import InvalidInput

BERLIN = ZoneInfo("Europe/Berlin")
#: A Wednesday.
NOW = datetime(2027, 1, 6, 10, 0, tzinfo=BERLIN)


def moment(words, now=NOW):
    return f"{datetime.fromisoformat(settle(cadence_of(words, now), BERLIN).at).astimezone(BERLIN):%m-%d %H:%M}"


@pytest.mark.parametrize(
    ("expected", "phrases"),
    {
        "01-06 10:20": "in 20 minutes|20 min|20m|20 minutes from now|20分钟后|二十分钟以后|２０分钟",
        "01-06 10:30": "in half an hour|半小时后|10:30|at 10:30 a.m.|今天上午十点半",
        "01-06 11:30": "in 1 hour and 30 minutes|1h30m|1.5 hours|一个半小时后",
        "01-06 12:00": "noon|in two hours|两小时后|中午12点|12pm",
        "01-06 15:00": "at 3|3pm|this afternoon at three o'clock|下午三点|15:00",
        "01-06 20:00": "at 8|tonight at 8|今晚8点|today at 8",
        "01-07 03:00": "03:00|3am|凌晨3点",
        "01-07 09:00": "tomorrow at 9am|9 tomorrow morning|Tomorrow 09:00.|明天早上9点|明早九点|"
        "2027-01-07T09:00|Thursday 9am",
        "01-08 09:00": "the day after tomorrow at 9|后天9点|in 2 days at 9am|周五九点|Fri, Jan 8 at 9|2027-01-08 9am",
        "01-13 09:00": "Wednesday at 9am|next Wednesday at 9|下周三上午9点",
        "01-15 09:05": "下周五9点零五分|15 January 9:05|January 15th, 2027 at 9:05 AM|1月15日9:05|2027年1月15日9点5分",
    }.items(),
)
def test_a_single_time(expected, phrases):
    assert {words: moment(words) for words in phrases.split("|")} == dict.fromkeys(phrases.split("|"), expected)


@pytest.mark.parametrize(
    ("expected", "phrases"),
    {
        Cadence(every_minutes=120): "every 2 hours|每两小时|每隔2个小时",
        Cadence(every_minutes=60): "hourly|every hour|每小时",
        Cadence(cron="0 7 * * *"): "every day at 7am|daily 07:00|every morning at 7|每天早上七点|0 7 * * *",
        Cadence(cron="0 22 * * *"): "every night at 10|每晚10点|10pm daily",
        Cadence(
            cron="30 8 * * 1"
        ): "Every Monday at 8:30 in the morning|Mondays 8:30|weekly on Monday 08:30|每周一8点半",
        Cadence(cron="0 9 * * 1-5"): "every weekday at 9|weekdays 9am|每个工作日上午9点",
        Cadence(cron="0 18 * * 2,4"): "every Tuesday and Thursday at 6pm|每周二和周四晚上6点",
        Cadence(cron="0 9 1 * *"): "the 1st of every month at 9am|monthly on the 1st at 9|每月1号9点",
    }.items(),
)
def test_a_recurring_time(expected, phrases):
    assert {words: cadence_of(words, NOW) for words in phrases.split("|")} == dict.fromkeys(
        phrases.split("|"), expected
    )


@pytest.mark.parametrize(
    "words",
    [
        "",
        "soon",
        "tomorrow",
        "tomorrow morning",
        "every Monday",
        "every other Monday at 9",
        "every 2 weeks on Friday at 9",
        "9am EST",
        "3/4 9am",
        "25:00",
        "Monday Jan 8 at 9",
        "9am and 5pm",
        "tonight at 1",
        "in 2 months",
        "every month at 9",
        "2 hours ago",
        "每两周周一9点",
    ],
)
def test_what_is_not_exact_is_refused(words):
    with pytest.raises(InvalidInput, match="does not say exactly when"):
        cadence_of(words, NOW)


@pytest.mark.parametrize("words", ["tomorrow at 6:30", "明天6点", "every day at 6:30", "Friday at 5"])
def test_an_hour_that_may_be_early_or_late_needs_am_or_pm(words):
    with pytest.raises(InvalidInput, match="Add am or pm"):
        cadence_of(words, NOW)


def test_such_an_hour_is_clear_once_its_morning_has_passed():
    assert (moment("at 6:30"), moment("today at 5")) == ("01-06 18:30", "01-06 17:00")
    with pytest.raises(InvalidInput, match="Add am or pm"):
        cadence_of("at 6:30", NOW.replace(hour=22))


@pytest.mark.parametrize("words", ["at 5", "2027-01-06T10:00"])
def test_a_models_slip_does_not_move_such_an_hour_to_today(words):
    with pytest.raises(InvalidInput, match=r"tomorrow at 5.*Add am or pm"):
        as_asked(words, "Remind me tomorrow at 5 to call", NOW)
    assert as_asked("tomorrow at 5pm", "Remind me tomorrow at 5 to call", NOW).at == "2027-01-07T17:00:00"


def test_an_hour_is_an_hour_when_the_clocks_change():
    assert moment("in 2 hours", datetime(2027, 3, 28, 1, 0, tzinfo=BERLIN)) == "03-28 04:00"


def test_any_words_give_a_cadence_or_a_refusal():
    rng, understood = random.Random(1), 0
    words = [
        "every",
        "at",
        "9",
        "9:30",
        "99999999999",
        "0",
        "pm",
        "tomorrow",
        "monday",
        "may",
        "31st",
        "month",
        "hours",
        "十",
        "十十",
        "点",
        "每",
        "周",
        "后",
        "next",
    ]
    for _ in range(2000):
        try:
            settle(cadence_of(" ".join(rng.choices(words, k=rng.randint(1, 4))), NOW), BERLIN)
            understood += 1
        except InvalidInput:
            continue
    assert 50 < understood < 1000
