"""All of a Bot's calendars, as one list of occurrences."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date, datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.errors import InvalidInput, NotFound, Refusal
from botharness.core.ids import derived_id
from botharness.core.text import label, shorten
from botharness.tools.accounts import store
from botharness.tools.accounts.calendar import jobs, remote
from botharness.tools.accounts.calendar.ical.protocol import Event, Events, Expand, Span
from botharness.tools.accounts.calendar.remote import Calendar, File
from botharness.tools.accounts.logins import Logins
from botharness.tools.accounts.store import Account

_DAY = timedelta(days=1)


class Entry(NamedTuple):
    #: It starts with its day, so that it can be found again with nothing stored.
    id: str
    account: Account
    file: File
    event: Event


class Agenda(NamedTuple):
    entries: list[Entry]
    #: What is missing from it, and why.
    gaps: list[str]


class Calendars:
    def __init__(self, db: Database, logins: Logins, clock: Clock) -> None:
        self._db = db
        self._logins = logins
        self._clock = clock

    @property
    def zone(self) -> ZoneInfo:
        return self._db.read(time_zone.of_human)

    def day(self, text: str) -> date:
        if (ahead := {"today": 0, "tomorrow": 1, "yesterday": -1}.get(text.strip().lower())) is not None:
            return self._clock.now().astimezone(self.zone).date() + ahead * _DAY
        return time_zone.parse(text, self.zone).astimezone(self.zone).date()

    async def agenda(self, slug: str, first_day: date, days: int) -> Agenda:
        accounts, zone, gaps = self._db.read(store.chosen, slug, "calendar"), self.zone, []
        start = datetime.combine(first_day, time(), zone)

        async def fetch(account: Account) -> list[tuple[Account, File]]:
            try:
                async with remote.connected(self._logins.of(account), self._logins.environment) as server:
                    # A day more at each end, since the server may place whole days in another zone.
                    span = (start - _DAY, start + (days + 1) * _DAY)
                    each_one = [await server.files(each, *span) for each in await server.calendars(account.name)]
                    return [(account, file) for files in each_one for file in files]
            except Refusal as refusal:
                if len(accounts) == 1:
                    raise
                gaps.append(f"The account {account.name} could not be read. {refusal.message}")
                return []

        held = [each for files in await asyncio.gather(*map(fetch, accounts)) for each in files]
        own = [self._logins.of(each).username for each in dict.fromkeys(account for account, _ in held)]
        own += [each.name for each in self._db.read(store.of_bot, slug, "mail")]
        job = Expand(zone.key, [file.content for _, file in held], first_day, days, own)
        found = await jobs.do(job, Events) if held else Events([], [])
        if found.unreadable:
            gaps.append(f"These could not be read: {shorten(label('; '.join(found.unreadable)), 500)}")
        entries = []
        for event in found.events:
            account, file = held[event.file]
            mark = derived_id(account.id, str(file.url), event.key)[:8]
            entries.append(Entry(f"{event.span.start.astimezone(zone):%Y%m%d}-{mark}", account, file, event))
        return Agenda(entries, gaps)

    async def find(self, slug: str, event_id: str) -> Entry:
        day = None
        with suppress(InvalidInput):
            day = self.day(event_id.strip()[:8])
        for entry in (await self.agenda(slug, day, 1)).entries if day else ():
            if entry.id == event_id.strip():
                return entry
        raise NotFound(f"There is no event {shorten(event_id, 60)!r}. Use an id from calendar_agenda.")

    async def writable(self, slug: str, name: str | None) -> tuple[Account, Calendar]:
        """With no name, the first."""
        names = []
        for account in self._db.read(store.chosen, slug, "calendar"):
            async with remote.connected(self._logins.of(account), self._logins.environment) as server:
                for calendar in (each for each in await server.calendars(account.name) if each.writable):
                    if not name or name.strip().casefold() in (calendar.name.casefold(), account.name.casefold()):
                        return account, calendar
                    names.append(calendar.name)
        raise NotFound(f"No such calendar can be changed. These can: {', '.join(names) or 'none'}.")


def free_times(events: Sequence[Event], start: datetime, end: datetime, shortest: timedelta) -> Iterator[Span]:
    """`events` are in order."""
    for span in (*(each.span for each in events if each.busy), Span(end, end)):
        if min(span.start, end) - start >= shortest:
            yield Span(start, min(span.start, end))
        start = max(start, span.end)


def spell(span: Span, zone: ZoneInfo) -> str:
    start, end = span.start.astimezone(zone), span.end.astimezone(zone)
    if span.all_day:
        return f"{start:%a %Y-%m-%d}{f' to {end - _DAY:%a %Y-%m-%d}' * (end - start > _DAY)}, all day"
    return f"{start:%a %Y-%m-%d %H:%M} to {end:{'%H:%M' if end.date() == start.date() else '%a %Y-%m-%d %H:%M'}}"
