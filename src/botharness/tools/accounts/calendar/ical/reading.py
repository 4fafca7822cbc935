"""The occurrences in a range of days, in the Human's zone."""

from collections.abc import Iterator
from datetime import date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events

from botharness.tools.accounts.calendar.ical.protocol import Event, Events, Expand, Span

#: What Outlook shows the time as. It can say FREE beside `TRANSP:OPAQUE`.
SHOWN_AS = "X-MICROSOFT-CDO-BUSYSTATUS"
_TOO_OFTEN = {"SECONDLY", "MINUTELY"}


def expand(job: Expand) -> Events:
    """One broken event hides no other, and is named, so that its time is not taken for free."""
    zone, found = ZoneInfo(job.zone), Events([], [])
    start = datetime.combine(job.first_day, time(), zone)
    end = start + timedelta(days=job.days)
    for index, file in enumerate(job.files):
        try:
            every_series = list(_series_in(parsed(file)))
        except ValueError:
            found.unreadable.append("a whole file")
            continue
        for series in every_series:
            parts = series.walk("VEVENT")
            repeats = any(name in part for part in parts for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
            try:
                frequencies = {each for part in parts for rule in _all(part, "RRULE") for each in rule["FREQ"]}
                if frequencies & _TOO_OFTEN:
                    raise ValueError
                live = (each for each in between(series, start, end) if _text(each, "STATUS").upper() != "CANCELLED")
                found.events.extend(_event(job, index, each, repeats, "YEARLY" in frequencies) for each in live)
            except Exception:  # The libraries raise all kinds on broken values.
                found.unreadable.append(_text(parts[0], "SUMMARY") or "an event with no title")
    found.events.sort(key=lambda each: (each.span.start, not each.span.all_day, each.title))
    return found


def parsed(file: bytes) -> Any:
    return icalendar.Calendar.from_ical(file.removeprefix(b"\xef\xbb\xbf"))


def between(calendar: Any, start: datetime, end: datetime) -> list[Any]:
    return list(recurring_ical_events.of(calendar).between(start, end))


def key_of(occurrence: Any) -> str:
    return f"{_text(occurrence, 'UID')} {occurrence['RECURRENCE-ID'].dt.isoformat()}"


def _series_in(calendar: Any) -> Iterator[Any]:
    """A calendar for each event, with its exceptions."""
    by_uid: dict[object, Any] = {}
    for part in calendar.walk("VEVENT"):
        if (uid := _text(part, "UID") or id(part)) not in by_uid:
            by_uid[uid] = calendar.copy()
        by_uid[uid].add_component(part)
    return iter(by_uid.values())


def _event(job: Expand, index: int, occurrence: Any, repeats: bool, is_yearly: bool) -> Event:
    zone, start, end = ZoneInfo(job.zone), occurrence["DTSTART"].dt, occurrence["DTEND"].dt
    answers = {_address(each): each.params.get("PARTSTAT") for each in _all(occurrence, "ATTENDEE")}
    declined = any(answers.get(each.lower()) == "DECLINED" for each in job.own_addresses)
    return Event(
        file=index,
        key=key_of(occurrence),
        span=Span(_in_zone(start, zone), _in_zone(end, zone), all_day=not isinstance(start, datetime)),
        title=_text(occurrence, "SUMMARY") + " (declined)" * declined,
        location=_text(occurrence, "LOCATION"),
        notes=_text(occurrence, "DESCRIPTION"),
        attendees=list(answers),
        repeats=repeats,
        busy=not declined and _takes_time(occurrence, is_yearly),
    )


def _takes_time(occurrence: Any, is_yearly: bool) -> bool:
    """Whole days count only when marked busy, since feeds of holidays and birthdays often have no mark.

    Nextcloud marks every new event busy, so one day each year is taken for a birthday or an anniversary.
    """
    start, end = occurrence["DTSTART"].dt, occurrence["DTEND"].dt
    mark, shown_as = (_text(occurrence, name).upper() for name in ("TRANSP", SHOWN_AS))
    if mark == "TRANSPARENT" or shown_as in ("FREE", "WORKINGELSEWHERE"):
        return False
    if shown_as or isinstance(start, datetime):
        return True
    return mark == "OPAQUE" and not (is_yearly and end - start <= timedelta(days=1))


def _in_zone(moment: date, zone: ZoneInfo) -> datetime:
    """A day, or a time with no zone, is the same wherever the Human is."""
    if not isinstance(moment, datetime):
        return datetime.combine(moment, time(), zone)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _address(attendee: object) -> str:
    return str(attendee).lower().removeprefix("mailto:")


def _all(part: Any, name: str) -> list[Any]:
    value = part.get(name, [])
    return value if isinstance(value, list) else [value]


def _text(part: Any, name: str) -> str:
    return " ".join(map(str, _all(part, name)))
