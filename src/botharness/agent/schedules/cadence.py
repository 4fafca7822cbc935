"""When a schedule is due. All arithmetic is in UTC; only cron knows of a wall clock."""

from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from itertools import count, islice, takewhile
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from botharness.core import time_zone
from botharness.core.clock import timestamp
from botharness.core.errors import InvalidInput
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.text import one_line
from botharness.core.time_zone import Minutes

Cron = Annotated[str, Meta(max_length=500)]

#: Missed cron times are counted one by one, on the event loop.
_MOST_COUNTED = 1000


class Cadence(Record, frozen=True, forbid_unknown_fields=True):
    """One of `cron`, `everyMinutes` and `at`. `timeZone` is for `cron`, or for an `at` without an offset."""

    cron: Cron | None = None
    every_minutes: Minutes | None = None
    at: str | None = None
    time_zone: str | None = None


def settle(given: Cadence, default_zone: ZoneInfo) -> Cadence:
    """The form that is stored, which means the same on any Host and after the Human has moved."""
    if sum(map(bool, (given.cron, given.every_minutes, given.at))) != 1:
        raise InvalidInput("Give exactly one of a cron expression, an interval and a single time.")
    zone = time_zone.named(given.time_zone) if given.time_zone else default_zone
    if given.at:
        return Cadence(at=timestamp(time_zone.parse(given.at, zone)))
    if given.cron:
        return Cadence(cron=one_line(given.cron), time_zone=zone.key)
    return Cadence(every_minutes=given.every_minutes)


def times(cadence: Cadence, after: datetime) -> Iterator[datetime]:
    """Each time later than `after`, from which an interval counts."""
    if cadence.every_minutes:
        period = _period(cadence.every_minutes)
        return (after + period * step for step in count(1))
    if cadence.cron is not None:
        return _cron_times(cadence.cron, time_zone.named(cadence.time_zone or "UTC"), after)
    return iter([at] if cadence.at and (at := datetime.fromisoformat(cadence.at)) > after else [])


def catch_up(cadence: Cadence, due: datetime, now: datetime) -> tuple[int, datetime | None]:
    """How many more times have passed since `due`, and the first that has not. An interval keeps its beat."""
    if cadence.every_minutes:
        period = _period(cadence.every_minutes)
        missed = (now - due) // period
        return missed, due + period * (missed + 1)
    passed = takewhile(lambda time: time <= now, islice(times(cadence, due), _MOST_COUNTED))
    return sum(1 for _ in passed), next(times(cadence, now), None)


def describe(cadence: Cadence) -> str:
    if cadence.every_minutes:
        return f"every {cadence.every_minutes:g} min"
    return f"at cron {cadence.cron} ({cadence.time_zone})" if cadence.cron else "once"


def _period(minutes: float) -> timedelta:
    return timedelta(seconds=max(1, round(minutes * 60)))


def _cron_times(expression: str, zone: ZoneInfo, after: datetime) -> Iterator[datetime]:
    from cronsim import CronSim, CronSimError

    # A sixth field means seconds to some programs and the year to others.
    advice = Sentence("It takes five fields: minute, hour, day of month, month and day of week, as in 0 9 * * 1-5.")
    if len(expression.split()) != 5:
        raise InvalidInput("{expression!r} is not a cron expression. {advice}", expression=expression, advice=advice)
    try:
        matches = CronSim(expression, after.astimezone(zone))
    except (CronSimError, ValueError) as error:
        raise InvalidInput(
            "{cause} in the cron expression {expression!r}. {advice}", cause=error, expression=expression, advice=advice
        ) from error
    for match in matches:
        # From inside an hour that repeats, the library offers that hour's first pass, which is over.
        if (moment := match.astimezone(UTC)) > after:
            after = moment
            yield moment
