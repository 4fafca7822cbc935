from itertools import islice
from typing import Annotated

from msgspec import UNSET, Meta, UnsetType

from botharness.agent.schedules import commands, firing, history, store
from botharness.agent.schedules.cadence import Cadence, settle, times
from botharness.agent.schedules.checker import Checker
from botharness.agent.schedules.commands import Changes
from botharness.agent.schedules.history import Firing
from botharness.agent.schedules.store import Prompt, Run, Schedule, ScheduleCheck, ScheduleId, Title
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import ChannelId
from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Arguments, Empty, Record
from botharness.core.secrets import Secrets
from botharness.core.transaction import Reader, Transaction


class CheckRequest(Arguments, frozen=True):
    """Giving one is consent to it, also where the Host has no sandbox. A blank command means no check."""

    command: str
    network: bool = False


class OneSchedule(Record, frozen=True):
    schedule: Schedule


class Schedules(Record, frozen=True):
    schedules: list[Schedule]


class Firings(Record, frozen=True):
    firings: list[Firing]
    #: A check is running, or waits for a paused Bot.
    checking: bool


class Times(Record, frozen=True):
    times: list[str]


@method
def schedules(db: Reader, /, slug: Slug) -> Schedules:
    """A Bot's schedules, the soonest first."""
    return Schedules(store.of_bot(db, bots.get(db, slug).slug))


@method
def schedule_preview(
    db: Reader,
    clock: Clock,
    /,
    cadence: Cadence,
    after: str | None = None,
    count: Annotated[int, Meta(ge=1, le=100)] = 5,
) -> Times:
    """The next times of a cadence, with the offset of its zone."""
    zone = time_zone.named(cadence.time_zone) if cadence.time_zone else time_zone.of_human(db)
    start = time_zone.parse(after, zone) if after else clock.now()
    upcoming = islice(times(settle(cadence, zone), start), count)
    return Times([time.astimezone(zone).isoformat(timespec="seconds") for time in upcoming])


@method
async def schedule_create(
    db: Database,
    checker: Checker,
    /,
    slug: Slug,
    title: Title,
    prompt: Prompt,
    cadence: Cadence,
    check: CheckRequest | None = None,
    channel_id: ChannelId | None = None,
    enabled: bool = True,
    locked: bool = False,
    in_conversation: bool = False,
    verbatim: bool = False,
) -> OneSchedule:
    """Its results go to `channelId`, by default the DM. With a `check`, the Bot wakes only when the output changes.

    A recurring one runs in a small context of its own, unless it is `inConversation`. A `verbatim` one is a plain
    reminder: its prompt is sent as it is, with no model call.
    """
    drafted = await _drafted(checker, slug, check)
    fields = Changes(title, prompt, cadence, enabled, locked, in_conversation, verbatim, check=drafted)

    def create(tx: Transaction) -> Schedule:
        dm = channels.ensure_dm(tx, slug)
        channels.require_member(tx, channel_id or dm, slug)
        return commands.create(tx, "human", slug, channel_id or dm, fields)

    return OneSchedule(await db.write(create))


@method
async def schedule_update(
    db: Database,
    checker: Checker,
    /,
    slug: Slug,
    schedule_id: ScheduleId,
    title: Title | None = None,
    prompt: Prompt | None = None,
    cadence: Cadence | None = None,
    check: CheckRequest | None = None,
    enabled: bool | None = None,
    locked: bool | None = None,
    in_conversation: bool | None = None,
    verbatim: bool | None = None,
) -> OneSchedule:
    """Changes only what is given. The Bot can neither change nor delete a `locked` schedule."""
    drafted = await _drafted(checker, slug, check)
    changes = Changes(title, prompt, cadence, enabled, locked, in_conversation, verbatim, check=drafted)
    return OneSchedule(await db.write(commands.update, "human", slug, schedule_id, changes))


@method
def schedule_delete(tx: Transaction, /, slug: Slug, schedule_id: ScheduleId) -> Empty:
    """Also deletes its history, and withdraws a firing that the Bot has not seen."""
    commands.delete(tx, "human", slug, schedule_id)
    return Empty()


@method
def schedule_run_now(tx: Transaction, secrets: Secrets, /, slug: Slug, schedule_id: ScheduleId) -> Empty:
    """Runs it as if it were due, check and all, and leaves its next time alone."""
    firing.begin(tx, secrets, store.get(tx, slug, schedule_id), Run("human", tx.now))
    return Empty()


@method
def schedule_history(db: Reader, /, slug: Slug, schedule_id: ScheduleId) -> Firings:
    """What came of its latest runs, newest first."""
    schedule = store.get(db, slug, schedule_id)
    return Firings(history.newest_first(db, schedule), store.open_run(db, schedule) is not None)


async def _drafted(checker: Checker, slug: Slug, request: CheckRequest | None) -> ScheduleCheck | UnsetType | None:
    if request is None:
        return UNSET
    if not request.command.strip():
        return None
    check, _ = await checker.draft(slug, request.command, network=request.network)
    return check
