"""Looking at the calendar."""

from datetime import UTC, datetime, time, timedelta
from typing import Annotated
from zoneinfo import ZoneInfo

from msgspec import Meta

from botharness.core.clock import Clock
from botharness.core.errors import InvalidInput
from botharness.core.text import label, shorten
from botharness.core.tool import described, tool
from botharness.engine.sessions.toolbox import ToolCall
from botharness.tools.accounts.calendar.agenda import Calendars, Entry, free_times, spell
from botharness.tools.web.tools import untrusted

_MOST_LISTED = 200

Day = Annotated[str, described("today, tomorrow, or YYYY-MM-DD.")]
Hour = Annotated[float, Meta(ge=0, le=24)]


@tool(family="calendar", listed=False)
async def calendar_agenda(
    call: ToolCall,
    calendars: Calendars,
    /,
    day: Day = "today",
    days: Annotated[int, Meta(ge=1, le=366)] = 1,
    words: Annotated[str, described("Leave out to list all.")] = "",
) -> str:
    """List the events in the Human's calendar, from a day on."""
    first, zone = calendars.day(day), calendars.zone
    entries, gaps = await calendars.agenda(call.session.owner, first, days)
    entries = [each for each in entries if _has_all(each, words)]
    heading = f"{len(entries)} events in {days} days from {first:%a %Y-%m-%d}. Times are in {zone.key}."
    gaps += [f"Only the first {_MOST_LISTED} are shown."] * (len(entries) > _MOST_LISTED)
    listed = [_listed(each, zone, 2000 if len(entries) == 1 else 200) for each in entries[:_MOST_LISTED]]
    return untrusted("a calendar", "\n\n".join([heading, *gaps, *listed]))


@tool(family="calendar", listed=False)
async def calendar_free(
    call: ToolCall,
    calendars: Calendars,
    clock: Clock,
    /,
    day: Day = "today",
    days: Annotated[int, Meta(ge=1, le=31)] = 1,
    minutes: Annotated[int, Meta(ge=1, le=1440)] = 30,
    from_hour: Hour = 9,
    to_hour: Hour = 18,
) -> str:
    """Find when the Human is free for at least `minutes`."""
    if from_hour >= to_hour:
        raise InvalidInput("`to_hour` must be after `from_hour`.")
    first, zone = calendars.day(day), calendars.zone
    entries, gaps = await calendars.agenda(call.session.owner, first, days)
    events, lines = [each.event for each in entries], []
    for midnight in (datetime.combine(first + timedelta(days=ahead), time(), zone) for ahead in range(days)):
        start, end = ((midnight + timedelta(hours=hour)).astimezone(UTC) for hour in (from_hour, to_hour))
        found = free_times(events, max(start, clock.now()), end, timedelta(minutes=minutes))
        lines += [spell(each, zone) for each in found]
    notes = []
    for heading, busy in (("Counted as busy:", True), ("Not counted as busy:", False)):
        if whole_days := [each for each in events if each.span.all_day and each.busy == busy]:
            notes += [heading, *(f"{spell(each.span, zone)}: {shorten(label(each.title), 200)}" for each in whole_days)]
    return untrusted("a calendar", "\n".join([*gaps, f"Free, in {zone.key}:", *(lines or ["never"]), *notes]))


def _has_all(entry: Entry, words: str) -> bool:
    text = " ".join([entry.event.title, entry.event.location, entry.event.notes, *entry.event.attendees]).casefold()
    return all(word in text for word in words.casefold().split())


def _listed(entry: Entry, zone: ZoneInfo, longest: int) -> str:
    event = entry.event
    facts = {
        spell(event.span, zone) + " (repeats)" * event.repeats: event.title or "(no title)",
        "Where": event.location,
        "With": ", ".join(event.attendees),
        "Notes": event.notes,
        "Calendar": entry.file.calendar.name,
        "id": entry.id,
    }
    return "\n".join(f"{name}: {shorten(label(text), longest)}" for name, text in facts.items() if text)
