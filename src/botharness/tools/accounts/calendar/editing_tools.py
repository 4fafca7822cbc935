"""Changing the calendar. Each change is shown on a card first."""

from datetime import date, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.text import label, require_name
from botharness.core.tool import described, tool
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall
from botharness.engine.sessions.waits import Approval
from botharness.tools.accounts.calendar import jobs, remote
from botharness.tools.accounts.calendar.agenda import Calendars, Entry, spell
from botharness.tools.accounts.calendar.ical.protocol import Change, Create, Fields, Span
from botharness.tools.accounts.logins import Logins

_DAY, _HOUR = timedelta(days=1), timedelta(hours=1)

Line = Annotated[str, Meta(max_length=500)]
Notes = Annotated[str, Meta(max_length=10_000)]
Start = Annotated[str, described("YYYY-MM-DDTHH:MM in the Human's zone, or YYYY-MM-DD for all day.")]
End = Annotated[str, described("Likewise. For all day, the last day.")]
Busy = Annotated[bool | None, described("False if it leaves the Human free, as a birthday or a due date does.")]


class EventEditor:
    def __init__(self, calendars: Calendars, logins: Logins, approver: Approver, clock: Clock) -> None:
        self.calendars = calendars
        self._logins = logins
        self._approver = approver
        self._clock = clock

    async def add(self, call: ToolCall, name: str | None, fields: Fields, rule: str) -> None:
        account, calendar = await self.calendars.writable(call.session.owner, name)
        uid, zone = new_id(), self.calendars.zone
        content = await jobs.do(Create(zone.key, self._clock.now(), uid, fields, rule), bytes)
        lines = [f"Calendar: {calendar.name}", *_lines(fields, zone), *[f"Repeats: {rule}"] * bool(rule)]
        label_of_scope = Sentence("new events in {name}", name=calendar.name)
        scope = f"calendar:{account.revision}:{calendar.url.path}"
        self._approver.require(
            call, Approval(Sentence("add this event"), "\n".join(lines), "text", scope, label_of_scope)
        )
        async with remote.connected(self._logins.of(account), self._logins.environment) as server:
            await server.write(calendar.url / f"{uid}.ics", content, replacing=None)

    async def change(self, call: ToolCall, entry: Entry, fields: Fields | None, *, whole_series: bool) -> None:
        """Without `fields`, deletes it."""
        event, file, zone = entry.event, entry.file, self.calendars.zone
        if not file.calendar.writable:
            raise Refusal("read-only", f"The calendar {file.calendar.name} can only be read.")
        content = await jobs.do(Change(zone.key, self._clock.now(), file.content, event, whole_series, fields), bytes)
        notes = event.notes if fields and fields.notes else None
        lines = [
            f"Calendar: {file.calendar.name}",
            *_lines(Fields(event.span, event.title, event.location, notes), zone),
        ]
        lines += [
            "Applies to: the whole series" if whole_series else "Applies to: this occurrence only"
        ] * event.repeats
        lines += [f"The server may notify: {label(', '.join(event.attendees))}"] * bool(event.attendees)
        lines += ["", "Changes to", *_lines(fields, zone)] if fields else []
        action = Sentence("change this event") if fields else Sentence("delete this event")
        self._approver.require(
            call, Approval(action, "\n".join(lines), "text", f"event:{entry.id}", "", once_only=True)
        )
        async with remote.connected(self._logins.of(entry.account), self._logins.environment) as server:
            await server.write(file.url, content, replacing=file)


@tool(family="calendar", listed=False, effects=True)
async def calendar_add(
    call: ToolCall,
    editor: EventEditor,
    /,
    title: Line,
    start: Start,
    end: End = "",
    location: Line = "",
    notes: Notes = "",
    repeat: Annotated[Line, described("daily, weekly, monthly, yearly, or an RRULE.")] = "",
    calendar: str | None = None,
    busy: Busy = None,
) -> str:
    """Add an event to the Human's calendar, by default for an hour. They are first asked to allow it."""
    span = _span(start, end, None, editor.calendars.zone)
    rule = label(repeat).upper().removeprefix("RRULE:")
    if busy is None:
        busy = not (span.all_day and "YEARLY" in rule and round((span.end - span.start) / _DAY) == 1)
    fields = Fields(span, require_name(title, "event"), label(location) or None, notes or None, busy)
    await editor.add(call, calendar, fields, f"FREQ={rule}" if rule.isalpha() else rule)
    return f"Added for {spell(span, editor.calendars.zone)}{', shown as free' * (not busy)}."


@tool(family="calendar", listed=False, effects=True)
async def calendar_change(
    call: ToolCall,
    editor: EventEditor,
    /,
    id: str,
    start: Start = "",
    end: End = "",
    title: Line = "",
    location: Line = "",
    notes: Notes = "",
    busy: Busy = None,
    whole_series: bool = False,
) -> str:
    """Move or edit an event. Give only what changes. The Human is first asked to allow it."""
    entry = await editor.calendars.find(call.session.owner, id)
    span = _span(start, end, entry.event.span, editor.calendars.zone) if start or end else None
    if span and whole_series and entry.event.repeats:
        raise InvalidInput("A whole series cannot be moved. Move one occurrence, or add a new series.")
    if busy is None and span and span.all_day != entry.event.span.all_day:
        busy = entry.event.busy or not span.all_day  # Its mark, or the lack of one, was meant for the other kind.
    if (fields := Fields(span, label(title) or None, label(location) or None, notes or None, busy)) == Fields():
        raise InvalidInput("Give something to change.")
    await editor.change(call, entry, fields, whole_series=whole_series)
    return "Changed."


@tool(family="calendar", listed=False, effects=True)
async def calendar_delete(call: ToolCall, editor: EventEditor, /, id: str, whole_series: bool = False) -> str:
    """Delete an event. The Human is first asked to allow it."""
    await editor.change(call, await editor.calendars.find(call.session.owner, id), None, whole_series=whole_series)
    return "Deleted."


def _span(start: str, end: str, before: Span | None, zone: ZoneInfo) -> Span:
    """An event that is moved keeps its length."""
    all_day = before.all_day if before and not start else _is_day(start)
    first = before.start if before and not start else time_zone.parse(start, zone)
    if end and _is_day(end) != all_day:
        raise InvalidInput("Give both `start` and `end` with a time, or both without.")
    if end:
        last = time_zone.parse(end, zone).astimezone(zone) + _DAY * all_day
    else:
        length = before.end - before.start if before and before.all_day == all_day else _DAY if all_day else _HOUR
        last = first.astimezone(zone) + round(length / _DAY) * _DAY if all_day else first + length
    if last < first or (all_day and last == first):
        raise InvalidInput("The end is before the start.")
    return Span(first, last, all_day)


def _is_day(text: str) -> bool:
    try:
        return bool(date.fromisoformat(text.strip()))
    except ValueError:
        return False


def _lines(fields: Fields, zone: ZoneInfo) -> list[str]:
    when = fields.span and f"{spell(fields.span, zone)} ({zone.key})"
    facts = {
        "Title": label(fields.title or ""),
        "When": when,
        "Shown as": None if fields.busy is None else "busy" if fields.busy else "free",
        "Where": label(fields.location or ""),
        "Notes": fields.notes,
    }
    return [f"{name}: {text}" for name, text in facts.items() if text]
