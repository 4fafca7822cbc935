"""The Human's time zone, which need not be the Host's, and times as people and models write them."""

from datetime import UTC, datetime, timedelta
from functools import cache
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from botharness.core.clock import timestamp
from botharness.core.errors import InvalidInput
from botharness.core.events import Broadcast
from botharness.core.settings import Setting
from botharness.core.text import shorten
from botharness.core.transaction import Reader

CHOSEN = Setting[str | None]("time-zone", str | None, None)
#: Of the browser that last opened the web app.
REPORTED = Setting[str | None]("reported-time-zone", str | None, None)

Minutes = Annotated[float, Meta(gt=0, le=10 * 366 * 24 * 60)]

#: With room after the last for a preview of the longest interval.
_YEARS = range(1970, 8000)


class TimeZoneChanged(Broadcast, frozen=True):
    """`timeZone` has a new answer."""

    topic = "time-zone/changed"


def of_human(db: Reader) -> ZoneInfo:
    return named(CHOSEN.get(db) or REPORTED.get(db) or of_host())


def named(name: str) -> ZoneInfo:
    if not (known := _names().get(name.strip().lower())):
        raise InvalidInput(
            "{name!r} is not an IANA time zone. Use a name such as Europe/Berlin.", name=shorten(name, 60)
        )
    return ZoneInfo(known)


def parse(text: str, zone: ZoneInfo) -> datetime:
    """A time without an offset is read in `zone`."""
    try:
        moment = datetime.fromisoformat(text.strip())
    except ValueError as error:
        raise InvalidInput(
            "{text!r} is not a date and time. Write it as 2030-01-31T09:00.", text=shorten(text, 60)
        ) from error
    if moment.year not in _YEARS:
        raise InvalidInput("The year must be from {first} to {last}.", first=_YEARS[0], last=_YEARS[-1])
    return (moment if moment.tzinfo else moment.replace(tzinfo=zone)).astimezone(UTC)


def spell(time: str, zone: ZoneInfo) -> str:
    """With the weekday, which models work out badly."""
    return f"{datetime.fromisoformat(time).astimezone(zone):%a %Y-%m-%d %H:%M %z}"


def at_or_in(now: datetime, at: str | None, in_minutes: float | None) -> str | None:
    """A model may say when in either way."""
    if at and in_minutes:
        raise InvalidInput("Give a time or a number of minutes from now, not both.")
    return timestamp(now + timedelta(minutes=in_minutes)) if in_minutes else at or None


def in_the_past(time: str, now: str, zone: ZoneInfo) -> InvalidInput:
    return InvalidInput(
        "{time} is in the past: it is now {now}. Choose a later time.", time=spell(time, zone), now=spell(now, zone)
    )


@cache
def _names() -> dict[str, str]:
    """Names are stored, so not one such as `localtime`, which another Host would lack or read otherwise."""
    from importlib.resources import files

    return {name.lower(): name for name in files("tzdata").joinpath("zones").read_text().split()}


@cache
def of_host() -> str:
    import tzlocal

    try:
        return named(tzlocal.get_localzone_name() or "UTC").key
    except (InvalidInput, KeyError, ValueError, OSError):
        return "UTC"
