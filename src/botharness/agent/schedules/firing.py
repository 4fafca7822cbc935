"""What happens when a schedule's time comes."""

from datetime import datetime, timedelta

from msgspec.structs import replace

from botharness.agent.schedules import cadence, history, reminders, store
from botharness.agent.schedules.history import Firing, FiringOutcome
from botharness.agent.schedules.store import Run, Schedule
from botharness.bots.identity import store as bots
from botharness.chat.causes import store as causes
from botharness.chat.messaging import admissions, inbox
from botharness.core import time_zone
from botharness.core.clock import Timestamp, timestamp
from botharness.core.secrets import Secrets
from botharness.core.timer import Alarms
from botharness.core.transaction import Reader, Transaction

_LATE_AFTER = timedelta(minutes=2)
#: Bounds how long one ringing holds the event loop. The timer rings again at once for the rest.
_MOST_AT_ONCE = 4
#: As for cron, a longer step back is the correction of a wrong clock. After a shorter one, no time fires twice.
_CORRECTION = timedelta(hours=3)


class DueSchedules(Alarms):
    def __init__(self, secrets: Secrets) -> None:
        self._secrets = secrets

    def earliest(self, db: Reader) -> Timestamp | None:
        return store.earliest(db)

    def ring(self, tx: Transaction) -> None:
        now = tx.moment
        for schedule in store.due(tx, tx.now, limit=_MOST_AT_ONCE):
            assert schedule.next_at
            missed, following = cadence.catch_up(schedule.cadence, datetime.fromisoformat(schedule.next_at), now)
            store.save(tx, replace(schedule, next_at=timestamp(following) if following else None))
            begin(tx, self._secrets, schedule, Run("timer", schedule.next_at, missed))

    def rewind(self, tx: Transaction) -> None:
        now = tx.moment
        for schedule in store.recurring(tx):
            assert schedule.next_at
            latest_right = next(cadence.times(schedule.cadence, now + _CORRECTION), None)
            if latest_right and datetime.fromisoformat(schedule.next_at) > latest_right:
                store.save(tx, replace(schedule, next_at=timestamp(next(cadence.times(schedule.cadence, now)))))


def begin(tx: Transaction, secrets: Secrets, schedule: Schedule, run: Run) -> None:
    if run.cause == "human":
        bots.require_open(tx, schedule.slug)
        causes.untie(tx, schedule.id)
    elif bots.get(tx, schedule.slug).closed:
        return
    if store.open_run(tx, schedule) or inbox.is_pending(tx, schedule.slug, store.latest_event(tx, schedule)):
        record(tx, schedule, run, "merged")
    elif schedule.check:
        store.set_open_run(tx, schedule, run)
    elif schedule.verbatim and reminders.send(tx, secrets, schedule, _due_if_late(tx, run)):
        record(tx, schedule, run, "sent")
    else:
        wake(tx, schedule, run)
        record(tx, schedule, run, "fired")


def wake(tx: Transaction, schedule: Schedule, run: Run, findings: str | None = None) -> None:
    labels: dict[str, str] = {}
    if _due_if_late(tx, run):
        labels |= {"late": "true", "due": time_zone.spell(run.due_at, time_zone.of_human(tx))}
    if findings:
        labels["check_output"] = "untrusted"
    if run.missed:
        labels["missed"] = str(run.missed)
    _post(tx, schedule, f"\n\n{findings}" if findings else "", labels)


def reword(tx: Transaction, schedule: Schedule, old_prompt: str) -> None:
    """A firing that the Bot has not seen is still owed, but with the new prompt."""
    event_id = store.latest_event(tx, schedule)
    if event_id and admissions.withdraw(tx, schedule.slug, event_id, "The schedule's new prompt replaced it."):
        firing = inbox.get(tx, schedule.slug, event_id)
        _post(tx, schedule, firing.body.removeprefix(old_prompt), firing.labels)


def record(tx: Transaction, schedule: Schedule, run: Run, outcome: FiringOutcome, output: str | None = None) -> None:
    due_at = _due_if_late(tx, run)
    history.add(tx, schedule, Firing(tx.now, outcome, due_at, run.missed, run.cause == "human", output))


def _due_if_late(tx: Transaction, run: Run) -> Timestamp | None:
    delay = tx.moment - datetime.fromisoformat(run.due_at)
    return run.due_at if run.cause == "timer" and (delay > _LATE_AFTER or run.missed > 0) else None


def _post(tx: Transaction, schedule: Schedule, after_prompt: str, labels: dict[str, str]) -> None:
    event_id = inbox.post(
        tx,
        schedule.slug,
        "schedule",
        body=schedule.prompt + after_prompt,
        labels=labels | {"schedule": schedule.id, "title": schedule.title, "set_by": schedule.set_by},
        channel_id=schedule.channel_id,
        wakes=True,
        task="" if schedule.cadence.at or schedule.in_conversation else f"schedule:{schedule.id}",
    )
    store.set_latest_event(tx, schedule, event_id)
