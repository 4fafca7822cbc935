"""Every change that the Human or the Bot makes to a schedule."""

from datetime import datetime, timedelta

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import replace

from botharness.agent.schedules import findings, firing, history, store
from botharness.agent.schedules.cadence import Cadence, settle, times
from botharness.agent.schedules.store import Actor, Run, Schedule, ScheduleCheck, ScheduleId
from botharness.bots.identity.store import Slug
from botharness.chat.causes import store as causes
from botharness.chat.messaging import admissions
from botharness.chat.messaging.records import ChannelId
from botharness.core import time_zone
from botharness.core.clock import Timestamp, timestamp
from botharness.core.errors import InvalidInput, Refusal
from botharness.core.ids import new_id
from botharness.core.sentences import Sentence
from botharness.core.text import one_line, require_body
from botharness.core.transaction import Reader, Transaction

MOST_PER_BOT = 100
_FINISHED_KEPT = 10
#: "At 9:00", asked for at 9:00, is meant for now.
_GRACE = timedelta(minutes=1)


class Changes(msgspec.Struct, frozen=True):
    title: str | None = None
    prompt: str | None = None
    cadence: Cadence | None = None
    enabled: bool | None = None
    locked: bool | None = None
    in_conversation: bool | None = None
    verbatim: bool | None = None
    check: ScheduleCheck | UnsetType | None = UNSET


def create(tx: Transaction, actor: Actor, slug: Slug, channel_id: ChannelId, fields: Changes) -> Schedule:
    existing = store.of_bot(tx, slug)
    finished = [each for each in existing if each.enabled and not each.next_at and not store.open_run(tx, each)]
    if len(existing) - len(finished) >= MOST_PER_BOT:
        raise Refusal("limit-reached", "A Bot can have {limit} schedules. Delete one first.", limit=MOST_PER_BOT)
    for each in [each for each in finished if not each.locked][_FINISHED_KEPT:]:
        store.remove(tx, each)
    blank = Schedule(ScheduleId(new_id()), slug, "", "", Cadence(), channel_id, actor, tx.now, True, False)
    return _change(tx, actor, blank, fields)


def update(tx: Transaction, actor: Actor, slug: Slug, schedule_id: ScheduleId, changes: Changes) -> Schedule:
    return _change(tx, actor, changeable(tx, actor, slug, schedule_id), changes)


def delete(tx: Transaction, actor: Actor, slug: Slug, schedule_id: ScheduleId) -> None:
    schedule = changeable(tx, actor, slug, schedule_id)
    admissions.withdraw(tx, slug, store.latest_event(tx, schedule), "The schedule was deleted.")
    store.remove(tx, schedule)


def changeable(db: Reader, actor: Actor, slug: Slug, schedule_id: ScheduleId) -> Schedule:
    schedule = store.get(db, slug, schedule_id)
    if schedule.locked and actor != "human":
        raise Refusal("locked", "The Human has locked this schedule. Ask them to change it.")
    return schedule


def settled(db: Reader, old: Schedule, cadence: Cadence) -> Cadence:
    """A new cron expression keeps the zone of the old one."""
    kept = cadence.cron and old.cadence.time_zone
    return settle(cadence, time_zone.named(kept) if kept else time_zone.of_human(db))


def first_time(db: Reader, cadence: Cadence, now: datetime) -> Timestamp:
    if first := next(times(cadence, now - _GRACE if cadence.at else now), None):
        return timestamp(first)
    if cadence.at:
        raise time_zone.in_the_past(cadence.at, timestamp(now), time_zone.of_human(db))
    raise InvalidInput("No date matches the cron expression {cron!r}.", cron=cadence.cron)


def _change(tx: Transaction, actor: Actor, old: Schedule, changes: Changes) -> Schedule:
    new = _merged(tx, actor, old, changes)
    require_body(new.title, Sentence("The title"))
    require_body(new.prompt, Sentence("The prompt"))
    turned_on, turned_off = new.enabled and not old.enabled, old.enabled and not new.enabled
    if new.cadence != old.cadence or (turned_on and not _has_had_its_time(tx, new)):
        new = replace(new, next_at=first_time(tx, new.cadence, tx.moment))
    if not new.enabled:
        new = replace(new, next_at=None)
    watches_afresh = turned_on or turned_off or _watched(new) != _watched(old)
    if watches_afresh:
        new = replace(new, check_failing=False)
    store.save(tx, new)
    if actor == "bot" and new.cadence.at:
        causes.tie(tx, new.slug, new.id)
    else:
        causes.untie(tx, new.id)

    if turned_off:
        admissions.withdraw(tx, new.slug, store.latest_event(tx, new), "The schedule was turned off.")
    elif new.prompt != old.prompt:
        firing.reword(tx, new, old.prompt)
    if watches_afresh:
        findings.forget(tx, new)
        store.set_open_run(tx, new, Run("setup", tx.now) if new.check and new.enabled else None)
    return new


def _has_had_its_time(db: Reader, schedule: Schedule) -> bool:
    """Whether it is a one-off that has fired."""
    at = schedule.cadence.at
    return bool(at and any(each.at >= at and not each.manual for each in history.newest_first(db, schedule)))


def _merged(db: Reader, actor: Actor, old: Schedule, changes: Changes) -> Schedule:
    prompt = old.prompt if changes.prompt is None else changes.prompt.strip()
    return replace(
        old,
        title=old.title if changes.title is None else one_line(changes.title),
        prompt=prompt,
        set_by=old.set_by if prompt == old.prompt else actor,
        cadence=old.cadence if changes.cadence is None else settled(db, old, changes.cadence),
        enabled=old.enabled if changes.enabled is None else changes.enabled,
        locked=old.locked if changes.locked is None else changes.locked,
        in_conversation=old.in_conversation if changes.in_conversation is None else changes.in_conversation,
        verbatim=old.verbatim if changes.verbatim is None else changes.verbatim,
        check=old.check if changes.check is UNSET else changes.check,
    )


def _watched(schedule: Schedule) -> str | None:
    return schedule.check.command if schedule.check else None
