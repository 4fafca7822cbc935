"""A time as people say it, in English or Chinese: "in 20 minutes", "every Monday at 8:30", "明天下午三点".

Models pass on such words far more reliably than they work out a date. Every word must be understood: a reminder at the
wrong time is worse than a refusal, after which the model can write the time out.
"""

import re
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta
from typing import Any

from botharness.agent.schedules.cadence import Cadence
from botharness.agent.schedules.vocabulary import DAYS, MONTHS, simplified
from botharness.core.errors import InvalidInput
from botharness.core.regex import lazy_regex
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, shorten

_ADVICE = Sentence(
    "Write it like: in 20 minutes, tomorrow 09:00, 2030-01-31T09:00, every 2 hours, every Monday 08:30, or cron."
)
_CRON = r"[\d*/,-]+(?: [\d*/,-]+){2}(?: [\w*/,#-]+){2}"
#: The time that follows is that of the reminder, and not of the event that it is for.
_ASKING = r"(?:remind (?:me|us)|reminder(?: for)?|提醒我)\s*"
_LONGEST, LONGEST_REQUEST = 200, 1000
#: How long ago the model may have been told the time.
_THINKING_MINUTES = 5
_EARLY_HOURS = range(4, 7)
_DAY, _WEEK = 24 * 60, 7 * 24 * 60
_MINUTES_IN = {"s": 1 / 60, "m": 1, "h": 60, "d": _DAY, "w": _WEEK}
_UNIT = r"(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?|w(?:eeks?)?)(?![a-z])"
_MONTH = f"({'|'.join(MONTHS)})"

_WORDS = "|".join((*DAYS, *MONTHS, r"today\d|every|month|nextweek|next|am|pm|night|oclock|th"))
_TOKEN = lazy_regex(r"[\d:.-]+|[^\W\d_]+\d?")
_RUN = lazy_regex(rf"(?<![a-z\d'’])(?:(?:\d[\d:.-]*+|(?:{_WORDS}|{_UNIT.replace('(s', '(?:s', 1)})(?![a-z]))\s*+)++")


class _Unclear(ValueError):
    pass


class _HalfOfDayUnclear(_Unclear):
    pass


def _needs_am_or_pm(words: str) -> InvalidInput:
    return InvalidInput("{words!r} could be early or late in the day. Add am or pm.", words=words)


def cadence_of(words: str, now: datetime) -> Cadence:
    """`now` is in the Human's zone. The result is not yet settled."""
    if re.fullmatch(_CRON, one_line(words)):
        return Cadence(cron=words)
    with suppress(ValueError):
        if ":" in words and datetime.fromisoformat(words.strip()):
            return Cadence(at=words)
    try:
        if len(words) <= _LONGEST:
            return _Phrase(simplified(words), now).cadence()
    except _HalfOfDayUnclear:
        raise _needs_am_or_pm(words) from None
    except (ValueError, OverflowError):
        pass
    raise InvalidInput("{words!r} does not say exactly when. {advice}", words=shorten(words, 60), advice=_ADVICE)


def as_asked(words: str, request: str, now: datetime) -> Cadence:
    """If a person named just one time, their own words count over a slip in what a small model made of them."""
    named: list[tuple[str, Cadence | None]] = []
    for run in _RUN.findall(simplified(request)) if len(request) <= LONGEST_REQUEST else ():
        with suppress(ValueError, OverflowError):
            meant = None
            with suppress(_HalfOfDayUnclear):
                meant = _Phrase(run, now).cadence()
            named += [(run, meant)] * (not run.replace(" ", "").isdigit())
    if len(named) == 1 and len(words) <= _LONGEST:
        run, meant = named[0]
        is_part = {*_TOKEN.findall(simplified(words))} <= {*_TOKEN.findall(run)}  # "Monday" of "every Monday"
        slips = [now - timedelta(minutes=ago) for ago in range(_THINKING_MINUTES)]  # The time that it was told
        # The right hour, on that date
        if meant and meant.at and re.search(_ASKING + re.escape(run), simplified(request)):
            slips.append(datetime.combine(now.date(), datetime.fromisoformat(meant.at).time()))
        if is_part or any(re.search(f"{slip:%Y-%m-%d[ T]%H:%M}", words) for slip in slips):
            if meant is None:
                raise _needs_am_or_pm(request)
            return meant
    return cadence_of(words, now)


def is_only_a_time(text: str, now: datetime) -> bool:
    """Small models sometimes give the time again as what to remind of."""
    with suppress(InvalidInput):
        return bool(cadence_of(text, now))
    return False


class _Phrase:
    """Each part is taken out of the text as it is understood, and nothing may be left. It must be `simplified`."""

    def __init__(self, words: str, now: datetime) -> None:
        self._rest, self._now = words, now
        self._every = bool(self._take(r"\bevery\b"))
        self._date = self._take_date()
        self._days_of_month = self._take(r"\b(\d+)th\b") if self._take(r"\bmonth\b") else None
        self._weekdays = sorted({DAYS.index(name) for name in self._take(rf"\b({'|'.join(DAYS)})\b")})
        self._next = self._take(r"\b(next|nextweek)\b") if self._weekdays else []
        spans = self._take(rf"(\d+(?:\.\d+)?|\b)\s*{_UNIT}")
        self._minutes = sum(float(count or 1) * _MINUTES_IN[unit[0]] for count, unit in spans)
        self._times = self._take_times()

    def cadence(self) -> Cadence:
        if self._rest.strip() or (self._date and (self._every or self._minutes)):
            raise _Unclear
        if self._times:
            return self._recurring() if self._every else self._once()
        if not self._minutes or self._weekdays or self._days_of_month is not None:
            raise _Unclear
        if self._every:
            return Cadence(every_minutes=self._minutes)
        # In UTC, where an hour is an hour on the night that the clocks change.
        return Cadence(at=(self._now.astimezone(UTC) + timedelta(minutes=self._minutes)).isoformat())

    def _recurring(self) -> Cadence:
        if self._days_of_month == [] or self._minutes not in (0, _WEEK if self._weekdays else _DAY):
            raise _Unclear
        clock, days = self._certain(self._times[0]), ",".join(str((each + 1) % 7) for each in self._weekdays)
        days_of_month = ",".join(self._days_of_month or "*")
        return Cadence(cron=f"{clock.minute} {clock.hour} {days_of_month} * {days.replace('1,2,3,4,5', '1-5') or '*'}")

    def _once(self) -> Cadence:
        if self._minutes % _DAY or self._weekdays[1:] or self._days_of_month is not None:
            raise _Unclear
        today, now = self._now.date(), self._now.replace(tzinfo=None)
        if self._date or self._minutes:
            days = [self._date or today + timedelta(minutes=self._minutes)]
        elif "nextweek" in self._next:
            days = [today + timedelta(7 - today.weekday() + count) for count in range(7)]
        else:
            days = [today + timedelta(count) for count in range(bool(self._next), 8)]
        fitting = (day for day in days if not self._weekdays or day.weekday() in self._weekdays)
        if not (moments := [datetime.combine(day, clock) for day in fitting for clock in self._times]):
            raise _Unclear
        moment = next((each for each in moments if each > now), moments[0])
        return Cadence(at=datetime.combine(moment, self._certain(moment.time())).isoformat())

    def _certain(self, clock: time) -> time:
        """A bare "6:30" is as often an alarm as it is dinner, unless that morning has passed."""
        if len(self._times) > 1 and clock.hour in _EARLY_HOURS:
            raise _HalfOfDayUnclear
        return clock

    def _take(self, pattern: str) -> list[Any]:
        found, self._rest = re.findall(pattern, self._rest), re.sub(pattern, " ", self._rest)
        return found

    def _take_date(self) -> date | None:
        today = self._now.date()
        dates = {today + timedelta(int(count)) for count in self._take(r"\btoday(\d)\b")}
        dates |= {date(*map(int, each)) for each in self._take(r"\b(\d{4})-(\d+)-(\d+)\b")}
        named = self._take(rf"\b{_MONTH}\s+(\d\d?)(?:th)?\b(?!:|\s*(?:[ap]m|oclock))")
        named += [(month, day) for day, month in self._take(rf"(?<![:\d])(\d\d?)(?:th)?\s+{_MONTH}\b")]
        years = self._take(r"\b\d{4}\b") if named else []
        for month, day in named:
            found = date(int(years[0]) if years else today.year, MONTHS.index(month) + 1, int(day))
            dates.add(found if years or found >= today else found.replace(year=today.year + 1))
        if len(dates) > 1:
            raise _Unclear
        return next(iter(dates), None)

    def _take_times(self) -> list[time]:
        """What the time of day may mean, the likeliest first. "At 3" is in the afternoon, and "at 8" is either."""
        halves = {*self._take(r"(?<![a-z])(?:am|pm|night)\b")}
        times = self._take(r"\b(\d\d?)(?::(\d\d?)(?::00)?)?(?:\s*oclock)?(?![\d:./-])")
        if not (times or halves):
            return []
        if len(times) != 1 or ("am" in halves and len(halves) > 1):
            raise _Unclear
        hour, minute = int(times[0][0]), int(times[0][1] or 0)
        if "night" in halves and hour % 12 < 5:  # Whether that belongs to this day or the next, people disagree.
            raise _Unclear
        if hour > 12 or (times[0][0].startswith("0") and halves <= {"am"}):
            return [time(hour, minute)]
        if halves:
            return [time(hour % 12 + 12 * ("am" not in halves), minute)]
        return [time(each, minute) for each in (hour, hour + 12) if _EARLY_HOURS.start <= each < 24]
