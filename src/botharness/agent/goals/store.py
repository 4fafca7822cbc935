"""Goal rows."""

from typing import Annotated, Literal, NewType

import msgspec
from msgspec import Meta

from botharness.agent.assignments import store as assignments
from botharness.agent.assignments.store import StoredAssignment
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.records import ChannelId, EventId
from botharness.core.clock import Timestamp
from botharness.core.errors import NotFound
from botharness.core.events import Broadcast
from botharness.core.records import Record, to_json
from botharness.core.timer import AlarmMoved
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId

GoalId = NewType("GoalId", str)
GoalState = Literal["active", "paused", "done", "cancelled"]
Title = Annotated[str, Meta(max_length=120)]
Prose = Annotated[str, Meta(max_length=4000)]


class Goal(Record, frozen=True):
    id: GoalId
    slug: Slug
    title: str
    #: What done looks like.
    objective: str
    #: Where it stands, in the Bot's words.
    progress: str
    state: GoalState
    #: Where news of it goes.
    channel_id: ChannelId
    created_at: Timestamp
    updated_at: Timestamp
    #: When the Bot next wakes for it.
    check_at: Timestamp | None = None


class GoalsChanged(Broadcast, frozen=True):
    """`goals` has a new answer for this Bot."""

    topic = "goals/changed"
    slug: Slug


_decode = msgspec.json.Decoder(Goal).decode


def save(tx: Transaction, goal: Goal) -> Goal:
    goal = msgspec.structs.replace(goal, updated_at=tx.now)
    sql = "INSERT INTO goals (id, bot_slug, record) VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET record = ?3"
    tx.execute(sql, (goal.id, goal.slug, to_json(goal)))
    tx.emit(GoalsChanged(goal.slug))
    tx.emit(AlarmMoved())
    return goal


def get(db: Reader, slug: Slug, goal_id: GoalId) -> Goal:
    for goal in _where(db, "id = ? AND bot_slug = ?", goal_id, slug):
        return goal
    raise NotFound("This Bot has no goal {goal_id!r}.", goal_id=goal_id)


def unfinished(db: Reader, slug: Slug) -> list[Goal]:
    return _where(db, "bot_slug = ? AND state IN ('active', 'paused') ORDER BY rowid", slug)


def finished(db: Reader, slug: Slug, *, limit: int) -> list[Goal]:
    return _where(db, "bot_slug = ? AND state IN ('done', 'cancelled') ORDER BY updated_at DESC LIMIT ?", slug, limit)


def earliest_check(db: Reader) -> Timestamp | None:
    time: Timestamp | None = db.value("SELECT min(check_at) FROM goals WHERE state = 'active'")
    return time


def due(db: Reader, now: Timestamp) -> list[Goal]:
    return _where(db, "state = 'active' AND check_at <= ? ORDER BY check_at", now)


def latest_event(db: Reader, goal: Goal) -> EventId | None:
    event_id: EventId | None = db.value("SELECT event_id FROM goals WHERE id = ?", (goal.id,))
    return event_id


def set_latest_event(tx: Transaction, goal: Goal, event_id: EventId) -> None:
    tx.execute("UPDATE goals SET event_id = ? WHERE id = ?", (event_id, goal.id))


def own(tx: Transaction, goal: Goal, assignment: StoredAssignment) -> None:
    tx.execute("INSERT OR REPLACE INTO goal_assignments VALUES (?, ?)", (assignment.session_id, goal.id))


def owner_of(db: Reader, session_id: SessionId) -> Goal | None:
    return next(iter(_where(db, "id = (SELECT goal_id FROM goal_assignments WHERE session_id = ?)", session_id)), None)


def owned(db: Reader, goal: Goal) -> list[StoredAssignment]:
    sql = "SELECT session_id FROM goal_assignments WHERE goal_id = ? ORDER BY rowid"
    return [assignments.get(db, goal.slug, session_id) for session_id in db.column(sql, (goal.id,))]


def _where(db: Reader, condition: str, *parameters: str | int) -> list[Goal]:
    return [_decode(record) for record in db.column(f"SELECT record FROM goals WHERE {condition}", parameters)]
