"""What came of a schedule's latest runs."""

from typing import Literal

import msgspec

from botharness.agent.schedules.store import Schedule, SchedulesChanged
from botharness.core.clock import Timestamp
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction

#: `fired`, `changed` and `failed` woke the Bot. The others cost nothing.
FiringOutcome = Literal["fired", "sent", "changed", "failed", "merged", "baseline", "unchanged", "still-failing"]

_KEPT = 50
_QUIET = ("merged", "unchanged", "still-failing")


class Firing(Record, frozen=True):
    at: Timestamp
    outcome: FiringOutcome
    #: Set if it ran late.
    due_at: Timestamp | None = None
    #: Further times that passed while the Host was not running.
    missed: int = 0
    manual: bool = False
    #: The start and end of what the check printed.
    output: str | None = None
    #: Quiet runs in a row share an entry, so that they do not push the others out. `at` is of the last.
    repeats: int = 0


def add(tx: Transaction, schedule: Schedule, firing: Firing) -> None:
    sql = "SELECT seq, record FROM schedule_firings WHERE schedule_id = ? ORDER BY seq DESC LIMIT 1"
    if firing.outcome in _QUIET and (row := tx.row(sql, (schedule.id,))):
        last = msgspec.json.decode(row[1], type=Firing)
        if last.outcome == firing.outcome:
            firing = msgspec.structs.replace(firing, repeats=last.repeats + 1, missed=last.missed + firing.missed)
            tx.execute("DELETE FROM schedule_firings WHERE seq = ?", (row[0],))
    tx.execute("INSERT INTO schedule_firings (schedule_id, record) VALUES (?, ?)", (schedule.id, to_json(firing)))
    older = "SELECT seq FROM schedule_firings WHERE schedule_id = ? ORDER BY seq DESC LIMIT -1 OFFSET ?"
    tx.execute(f"DELETE FROM schedule_firings WHERE seq IN ({older})", (schedule.id, _KEPT))
    tx.emit(SchedulesChanged(schedule.slug))


def newest_first(db: Reader, schedule: Schedule, limit: int = _KEPT) -> list[Firing]:
    sql = "SELECT record FROM schedule_firings WHERE schedule_id = ? ORDER BY seq DESC LIMIT ?"
    return [msgspec.json.decode(record, type=Firing) for record in db.column(sql, (schedule.id, limit))]
