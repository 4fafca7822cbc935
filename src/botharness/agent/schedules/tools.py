"""The Orchestrator's tools for waking itself later."""

from typing import Annotated

import msgspec

from botharness.agent.schedules import commands, history, phrases, store
from botharness.agent.schedules.cadence import Cadence, Cron, describe, settle
from botharness.agent.schedules.checker import Checker
from botharness.agent.schedules.commands import Changes
from botharness.agent.schedules.history import FiringOutcome
from botharness.agent.schedules.store import Prompt, Schedule, ScheduleCheck, ScheduleId, Title
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import inbox, origins
from botharness.core import time_zone as zones
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.records import Empty, Record
from botharness.core.text import NonEmpty, one_line, shorten
from botharness.core.time_zone import Minutes
from botharness.core.tool import described, tool
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.approval import Approver
from botharness.engine.sessions.toolbox import ToolCall

_GIST = 60


class Scheduled(Record, frozen=True):
    id: ScheduleId
    title: str
    when: str
    #: A time in the Human's zone, "off" or "finished".
    next: str
    prompt: str | None = None
    command: str | None = None
    locked: bool = False
    verbatim: bool = False
    last: FiringOutcome | None = None


@tool()
def set_reminder(
    tx: Transaction,
    call: ToolCall,
    /,
    text: Annotated[NonEmpty, described("What to remind of")],
    when: Annotated[str, described("When, in the user's own words")],
    is_job: Annotated[bool, described("True only if you must do work then, such as a report")] = False,
) -> str:
    """Remind the user at a later time, once or repeatedly.

    `when` may also be an ISO time or a cron expression. `text` is sent as it is. With `is_job`, it wakes you instead.
    """
    slug, now = Slug(call.session.owner), tx.moment.astimezone(zones.of_human(tx))
    asked = [inbox.get(tx, slug, each.id).body for each in inbox.observed(tx, slug) if each.person_waits]
    cadence = phrases.as_asked(when, asked[0], now) if len(asked) == 1 else phrases.cadence_of(when, now)
    if phrases.is_only_a_time(text, now):  # The Human's words alone may stand in: a schedule can give orders.
        text = shorten(call.request, phrases.LONGEST_REQUEST) or text
    made = _create(tx, call, Changes(shorten(one_line(text), _GIST), text, cadence, verbatim=not is_job))
    return f"Set for {made.next}" + (f", and then {made.when}." if made.when != "once" else ".")


@tool(family="schedules")
def bot_schedule_create(
    tx: Transaction,
    call: ToolCall,
    /,
    title: Title,
    prompt: Prompt,
    once_at: str | None = None,
    once_in_minutes: Minutes | None = None,
    every_minutes: Minutes | None = None,
    cron: Cron | None = None,
    time_zone: str | None = None,
) -> Scheduled:
    """Set a job, once or recurring: wake yourself later with `prompt`, to answer in the Channel that asks now.

    Give one of `once_at` (2030-01-31T09:00), `once_in_minutes`, `every_minutes` and `cron` (five fields). Times are
    the Human's unless you give an IANA `time_zone`. Write `prompt` so that it stands alone. Each firing costs a model
    call, in which `sleep` keeps it silent. Two tools are free: set_reminder, and bot_schedule_watch for a change.
    """
    at = zones.at_or_in(tx.moment, once_at, once_in_minutes)
    return _create(tx, call, Changes(title=title, prompt=prompt, cadence=Cadence(cron, every_minutes, at, time_zone)))


@tool(family="schedules", effects=True)
async def bot_schedule_watch(
    db: Database,
    call: ToolCall,
    clock: Clock,
    checker: Checker,
    approver: Approver,
    /,
    title: Title,
    prompt: Prompt,
    command: str,
    every_minutes: Minutes | None = None,
    cron: Cron | None = None,
    time_zone: str | None = None,
    network: bool = False,
) -> Scheduled:
    """Watch or monitor something for free: run `command` as bash would, now and then on a schedule, and wake
    yourself with `prompt` only when its output changes or it starts to fail.

    Give `every_minutes` or `cron`. The command must change nothing, exit 0 (after grep, add `|| true`) and print
    only what matters, with no clock or progress meter. The Human is asked for `network`.
    """
    cadence = settle(Cadence(cron, every_minutes, None, time_zone), db.read(zones.of_human))
    db.read(commands.first_time, cadence, clock.now())
    check = await _allowed(call, checker, approver, command, network, cadence)
    return await db.write(_create, call, Changes(title=title, prompt=prompt, cadence=cadence, check=check))


@tool(family="schedules")
def bot_schedule_list(db: Reader, call: ToolCall, /, id: ScheduleId | None = None) -> list[Scheduled]:
    """List your schedules, the soonest first. With an `id`, show that one in full."""
    slug = Slug(call.session.owner)
    listed = []
    for schedule in [store.get(db, slug, id)] if id else store.of_bot(db, slug):
        prompt, command = schedule.prompt, schedule.check.command if schedule.check else None
        if not id:
            prompt, command = shorten(prompt, _GIST), command and shorten(command, _GIST)
        last = next((firing.outcome for firing in history.newest_first(db, schedule, 1)), None)
        listed.append(msgspec.structs.replace(_described(db, schedule), prompt=prompt, command=command, last=last))
    return listed


@tool(family="schedules", effects=True)
async def bot_schedule_update(
    db: Database,
    call: ToolCall,
    clock: Clock,
    checker: Checker,
    approver: Approver,
    /,
    id: ScheduleId,
    title: Title | None = None,
    prompt: Prompt | None = None,
    enabled: bool | None = None,
    once_at: str | None = None,
    once_in_minutes: Minutes | None = None,
    every_minutes: Minutes | None = None,
    cron: Cron | None = None,
    time_zone: str | None = None,
    command: str | None = None,
    network: bool | None = None,
    verbatim: bool | None = None,
) -> Scheduled:
    """Change a schedule, or turn it off or on. Give only what changes. `command="none"` removes its check.

    A `verbatim` one sends its prompt to the user as it is, and does not wake you.
    """
    slug = Slug(call.session.owner)
    old = db.read(commands.changeable, "bot", slug, id)
    cadence = old.cadence
    at = zones.at_or_in(clock.now(), once_at, once_in_minutes)
    if at or every_minutes or cron or time_zone:
        cron = cron if at or every_minutes else cron or old.cadence.cron
        cadence = db.read(commands.settled, old, Cadence(cron, every_minutes, at, time_zone))
        db.read(commands.first_time, cadence, clock.now())
    new_cadence = None if cadence == old.cadence else cadence
    changes = Changes(title or None, prompt or None, new_cadence, enabled, verbatim=verbatim)

    runs_differently = command or network is not None or new_cadence or (enabled and not old.enabled)
    if command == "none":
        changes = msgspec.structs.replace(changes, check=None)
    elif runs_differently and (text := command or (old.check and old.check.command)):
        network = bool(old.check and old.check.network) if network is None else network
        changes = msgspec.structs.replace(
            changes, check=await _allowed(call, checker, approver, text, network, cadence)
        )
    return db.read(_described, await db.write(commands.update, "bot", slug, id, changes))


@tool(family="schedules")
def bot_schedule_delete(tx: Transaction, call: ToolCall, /, id: ScheduleId) -> Empty:
    """Delete a schedule or cancel a reminder."""
    commands.delete(tx, "bot", Slug(call.session.owner), id)
    return Empty()


def _create(tx: Transaction, call: ToolCall, fields: Changes) -> Scheduled:
    slug = Slug(call.session.owner)
    return _described(tx, commands.create(tx, "bot", slug, origins.of_call(tx, call), fields))


async def _allowed(
    call: ToolCall, checker: Checker, approver: Approver, command: str, network: bool, cadence: Cadence
) -> ScheduleCheck:
    check, approval = await checker.draft(Slug(call.session.owner), command, network=network)
    if approval:
        action = f"{approval.action}, {describe(cadence)} and unattended (scripts that it calls may change)"
        approver.require(call, msgspec.structs.replace(approval, action=action))
    return check


def _described(db: Reader, schedule: Schedule) -> Scheduled:
    following = "finished" if schedule.enabled else "off"
    if schedule.next_at:
        following = zones.spell(schedule.next_at, zones.of_human(db))
    when = describe(schedule.cadence)
    return Scheduled(schedule.id, schedule.title, when, following, locked=schedule.locked, verbatim=schedule.verbatim)
