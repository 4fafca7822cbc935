"""Schedule rows."""

from typing import Annotated, Literal, NewType

import msgspec
from msgspec import Meta

from botharness.agent.schedules.cadence import Cadence
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.events import Broadcast
from botharness.core.records import Record, to_json
from botharness.core.timer import AlarmMoved
from botharness.core.transaction import Reader, Transaction

ScheduleId = NewType("ScheduleId", str)
Actor = Literal["human", "bot"]
Title = Annotated[str, Meta(max_length=120)]
Prompt = Annotated[str, Meta(max_length=4000)]


class ScheduleCheck(Record, frozen=True):
    """A command, and how far it was allowed to reach."""

    command: str
    network: bool = False
    unsandboxed: bool = False
    #: For one that needed consent: the folders that it had then. It gains none that are granted later.
    folders: list[str] | None = None


class Schedule(Record, frozen=True):
    id: ScheduleId
    slug: Slug
    title: str
    prompt: str
    cadence: Cadence
    #: Where its results go.
    channel_id: ChannelId
    #: Who last wrote the prompt.
    set_by: Actor
    created_at: Timestamp
    enabled: bool
    #: Against the Bot.
    locked: bool
    check: ScheduleCheck | None = None
    check_failing: bool = False
    #: None while it is off, and once it has no time left.
    next_at: Timestamp | None = None
    #: A recurring one runs in a small context of its own, unless this is set.
    in_conversation: bool = False
    #: A plain reminder: the prompt itself is sent, and no model is called. One with a check still wakes the Bot.
    verbatim: bool = False


class Run(Record, frozen=True):
    """One occasion on which a schedule acts."""

    #: A `setup` run only learns what a new check prints.
    cause: Literal["timer", "human", "setup"]
    due_at: Timestamp
    #: Later times that had also passed.
    missed: int = 0


class SchedulesChanged(Broadcast, frozen=True):
    """`schedules` or `scheduleHistory` has a new answer for this Bot."""

    topic = "schedules/changed"
    slug: Slug


_decode = msgspec.json.Decoder(Schedule).decode


def save(tx: Transaction, schedule: Schedule) -> None:
    sql = "INSERT INTO schedules (id, bot_slug, record) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET record = ?3"
    tx.execute(sql, (schedule.id, schedule.slug, to_json(schedule)))
    _changed(tx, schedule)


def remove(tx: Transaction, schedule: Schedule) -> None:
    tx.execute("DELETE FROM schedules WHERE id = ?", (schedule.id,))
    _changed(tx, schedule)


def get(db: Reader, slug: Slug, schedule_id: ScheduleId) -> Schedule:
    for schedule in _where(db, "id = ? AND bot_slug = ?", schedule_id, slug):
        return schedule
    raise NotFound("This Bot has no schedule {schedule_id!r}.", schedule_id=schedule_id)


def of_bot(db: Reader, slug: Slug) -> list[Schedule]:
    """The soonest first, then the newest of those with no next time."""
    return _where(db, "bot_slug = ? ORDER BY next_at NULLS LAST, rowid DESC", slug)


def earliest(db: Reader) -> Timestamp | None:
    time: Timestamp | None = db.value("SELECT min(next_at) FROM schedules WHERE next_at IS NOT NULL")
    return time


def due(db: Reader, now: Timestamp, *, limit: int) -> list[Schedule]:
    return _where(db, "next_at <= ? ORDER BY next_at LIMIT ?", now, limit)


def recurring(db: Reader) -> list[Schedule]:
    return _where(db, "next_at IS NOT NULL AND record ->> '$.cadence.at' IS NULL")


def latest_event(db: Reader, schedule: Schedule) -> EventId | None:
    event_id: EventId | None = db.value("SELECT event_id FROM schedules WHERE id = ?", (schedule.id,))
    return event_id


def set_latest_event(tx: Transaction, schedule: Schedule, event_id: EventId | None) -> None:
    tx.execute("UPDATE schedules SET event_id = ? WHERE id = ?", (event_id, schedule.id))


def open_run(db: Reader, schedule: Schedule) -> Run | None:
    stored = db.value("SELECT open_run FROM schedules WHERE id = ?", (schedule.id,))
    return msgspec.json.decode(stored, type=Run) if stored else None


def set_open_run(tx: Transaction, schedule: Schedule, run: Run | None) -> None:
    tx.execute("UPDATE schedules SET open_run = ? WHERE id = ?", (to_json(run) if run else None, schedule.id))
    tx.emit(SchedulesChanged(schedule.slug))


def with_open_run(db: Reader) -> list[Schedule]:
    return _where(db, "open_run IS NOT NULL")


def _changed(tx: Transaction, schedule: Schedule) -> None:
    tx.emit(SchedulesChanged(schedule.slug))
    tx.emit(AlarmMoved())


def _where(db: Reader, condition: str, *parameters: str | int) -> list[Schedule]:
    return [_decode(record) for record in db.column(f"SELECT record FROM schedules WHERE {condition}", parameters)]
