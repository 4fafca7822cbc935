"""New and changed events. Whatever else a file holds, such as alarms and attendees, is kept."""

from datetime import UTC, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo

import icalendar

from botharness.tools.accounts.calendar.ical import reading
from botharness.tools.accounts.calendar.ical.protocol import Change, Create, Fields

_DAY = timedelta(days=1)
_FREQUENCIES = (["DAILY"], ["WEEKLY"], ["MONTHLY"], ["YEARLY"])


class Refused(Exception):
    pass


def create(job: Create) -> bytes:
    calendar: Any = icalendar.Calendar()
    calendar.add("PRODID", "-//BotHarness//EN")
    calendar.add("VERSION", "2.0")
    event: Any = icalendar.Event()
    event.add("UID", job.uid)
    _apply(event, job.fields, ZoneInfo(job.zone), job.now)
    if job.rule:
        event.add("RRULE", _rule(job.rule, event["DTSTART"].dt))
    calendar.add_component(event)
    return _finished(calendar)


def change(job: Change) -> bytes:
    calendar, span = reading.parsed(job.file), job.event.span
    targets = calendar.walk("VEVENT")
    if job.event.repeats and not job.whole_series:
        near = reading.between(calendar, span.start - _DAY, span.end + _DAY)
        occurrence = next(each for each in near if reading.key_of(each) == job.event.key)
        moment = occurrence["RECURRENCE-ID"].dt
        masters = [each for each in targets if "RECURRENCE-ID" not in each]
        targets = [each for each in targets if "RECURRENCE-ID" in each and each["RECURRENCE-ID"].dt == moment]
        if any("RANGE" in each["RECURRENCE-ID"].params for each in targets):
            raise Refused("Later occurrences depend on this one. The Human must change it in their calendar app.")
        if not job.fields:
            for master in masters:
                master.add("EXDATE", moment)
                _apply(master, Fields(), ZoneInfo(job.zone), job.now)
        elif not targets:
            calendar.add_component(occurrence)
            targets = [occurrence]
    for target in targets:
        if job.fields:
            _apply(target, job.fields, ZoneInfo(job.zone), job.now)
        else:
            calendar.subcomponents.remove(target)
    return _finished(calendar) if calendar.walk("VEVENT") else b""


def _apply(event: Any, fields: Fields, zone: ZoneInfo, now: datetime) -> None:
    values: dict[str, object] = {"SUMMARY": fields.title, "LOCATION": fields.location, "DESCRIPTION": fields.notes}
    if span := fields.span:
        event.pop("DURATION", None)
        for name, moment in (("DTSTART", span.start.astimezone(zone)), ("DTEND", span.end.astimezone(zone))):
            values[name] = moment.date() if span.all_day else moment
    if fields.busy is not None:
        event.pop(reading.SHOWN_AS, None)
        values |= {"TRANSP": "OPAQUE", reading.SHOWN_AS: "BUSY"} if fields.busy else {"TRANSP": "TRANSPARENT"}
    values |= {"DTSTAMP": now, "LAST-MODIFIED": now, "SEQUENCE": int(event.get("SEQUENCE", -1)) + 1}
    for name, value in values.items():
        if value is not None:
            event.pop(name, None)
            event.add(name, value)


def _rule(text: str, start: Any) -> Any:
    from dateutil.rrule import rrulestr

    try:
        rule = icalendar.vRecur.from_ical(text)
        if rule.get("FREQ") not in _FREQUENCIES:
            raise ValueError
        if "UNTIL" in rule:  # It has to be of the same kind as the start, and in UTC.
            last = rule["UNTIL"][0]
            last = last if isinstance(last, datetime) else datetime.combine(last, time(23, 59, 59))
            is_timed = isinstance(start, datetime)
            rule["UNTIL"] = [
                last.replace(tzinfo=last.tzinfo or start.tzinfo).astimezone(UTC) if is_timed else last.date()
            ]
        rrulestr(rule.to_ical().decode(), dtstart=start)
    except ValueError as error:
        raise Refused("Write `repeat` as daily, weekly, monthly, yearly, or as FREQ=WEEKLY;BYDAY=MO,WE.") from error
    return rule


def _finished(calendar: Any) -> bytes:
    calendar.add_missing_timezones()
    return bytes(calendar.to_ical())
