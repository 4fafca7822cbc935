"""A restore turns schedules off, and takes away what their checks were allowed. A purge may turn one off."""

from collections.abc import Iterator, Mapping
from datetime import datetime

import msgspec
from msgspec.structs import replace

from botharness.agent.schedules import commands, store
from botharness.agent.schedules.store import Schedule, ScheduleCheck, ScheduleId
from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotClosed
from botharness.bots.identity.store import Slug
from botharness.core.owner import MASK, Held, Owner, Permission, State
from botharness.core.profile import Profile
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction


class HeldCheck(Record, frozen=True):
    schedule_id: ScheduleId
    check: ScheduleCheck


class Schedules(Permission):
    kind = "schedule"

    def suspend(self, tx: Transaction) -> list[Held]:
        """Closing their Bot turns them off."""
        return [Held(slug, each.title, each.id) for slug, each in _every(tx) if each.next_at]

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        schedule = store.get(db, Slug(held.slug), ScheduleId(held.detail))
        if schedule.next_at:
            return "resolved"
        return "suspended" if commands.first_time(db, schedule.cadence, now) else "missing"

    def give_back(self, tx: Transaction, held: Held) -> None:
        commands.update(tx, "human", Slug(held.slug), ScheduleId(held.detail), commands.Changes(enabled=True))


class Checks(Permission):
    """Apart from its schedule, since the Bot may turn that on by itself."""

    kind = "schedule-check"

    def suspend(self, tx: Transaction) -> Iterator[Held]:
        for slug, schedule in _every(tx):
            if (check := schedule.check) and check != ScheduleCheck(check.command):
                store.save(tx, replace(schedule, check=ScheduleCheck(check.command)))
                yield Held(slug, schedule.title, to_json(HeldCheck(schedule.id, check)))

    def state(self, db: Reader, profile: Profile, held: Held, now: datetime) -> State:
        consent = msgspec.json.decode(held.detail, type=HeldCheck)
        check = store.get(db, Slug(held.slug), consent.schedule_id).check
        return "suspended" if check == ScheduleCheck(consent.check.command) else "missing"

    def give_back(self, tx: Transaction, held: Held) -> None:
        consent = msgspec.json.decode(held.detail, type=HeldCheck)
        store.save(tx, replace(store.get(tx, Slug(held.slug), consent.schedule_id), check=consent.check))


def turn_off(tx: Transaction, event: BotClosed) -> None:
    slug = event.slug
    for schedule in store.of_bot(tx, slug):
        if schedule.next_at or store.open_run(tx, schedule):
            commands.update(tx, "human", slug, schedule.id, commands.Changes(enabled=False))


def _every(db: Reader) -> list[tuple[Slug, Schedule]]:
    return [(bot.slug, schedule) for bot in bots.every(db) for schedule in store.of_bot(db, bot.slug)]


def _move_paths(tx: Transaction, moved: Mapping[str, str]) -> None:
    for paths in moved.items():
        tx.execute("UPDATE schedules SET record = replace(record, ?1, ?2) WHERE instr(record, ?1)", paths)


def _turn_off_if_masked(tx: Transaction, table: str, schedule_id: ScheduleId) -> None:
    """With words missing, its prompt or its check would do something that nobody asked for."""
    if table == "schedules":
        schedule = store.get(tx, tx.value("SELECT bot_slug FROM schedules WHERE id = ?", (schedule_id,)), schedule_id)
        if MASK in schedule.prompt or (schedule.check and MASK in schedule.check.command):
            commands.update(tx, "human", schedule.slug, schedule.id, commands.Changes(enabled=False))


OWNER = Owner(permissions=[Schedules(), Checks()], restore=_move_paths, row_masked=_turn_off_if_masked)
