"""A Turn that failed for a reason that may pass is tried again unasked, ever more seldom, until one ends otherwise."""

from datetime import timedelta

from botharness.agent.orchestrator import wakes
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import admissions
from botharness.core.clock import Timestamp, timestamp
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import SessionId
from botharness.engine.sessions.turn import TurnOver

#: A balance is topped up where the Host cannot see it, and a request that is refused costs nothing.
MAY_PASS = ("model-unavailable", "model-busy", "model-balance")
_MINUTES = (1, 2, 4, 8, 15, 30)


class Outages(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        due_at: Timestamp | None = db.value("SELECT min(due_at) FROM outages")
        return due_at

    def ring(self, tx: Transaction) -> None:
        for session_id in tx.column(
            "UPDATE outages SET due_at = NULL WHERE due_at <= ? RETURNING session_id", (tx.now,)
        ):
            wakes.retry(tx, session_id)

    def rewind(self, tx: Transaction) -> None:
        tx.execute("UPDATE outages SET due_at = ? WHERE due_at IS NOT NULL", (tx.now,))


def note_ending(tx: Transaction, event: TurnOver) -> None:
    session_id = event.session.id
    if event.session.role != ORCHESTRATOR or event.ending.code not in MAY_PASS:
        # A lasting failure of other work, such as a schedule, says nothing of the messages that the outage left.
        if forget(tx, session_id) and admissions.bring_back(tx, Slug(event.session.owner)):
            sessions.clear_failure(tx, session_id)
        return
    failures = tx.value("SELECT failures FROM outages WHERE session_id = ?", (session_id,)) or 0
    due_at = timestamp(tx.moment + timedelta(minutes=_MINUTES[min(failures, len(_MINUTES) - 1)]))
    tx.execute("INSERT OR REPLACE INTO outages VALUES (?, ?, ?)", (session_id, failures + 1, due_at))
    tx.emit(AlarmMoved())


def is_trying_again(db: Reader, session_id: SessionId) -> bool:
    """Whether the Turn is one that nobody asked for, so that its failure is no news."""
    return db.value("SELECT 1 FROM outages WHERE session_id = ? AND due_at IS NULL", (session_id,)) is not None


def forget(tx: Transaction, session_id: SessionId) -> bool:
    """Says whether there was an outage."""
    if had_one := tx.execute("DELETE FROM outages WHERE session_id = ?", (session_id,)) > 0:
        tx.emit(AlarmMoved())
    return had_one
