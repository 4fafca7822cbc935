"""Outcomes that arrive together reach an Orchestrator's Inbox together, and so cost one wake.

An outcome is held while another is likely to follow, and for a few seconds after the latest at most. Whatever else
wakes the Bot meanwhile brings it along.
"""

from collections.abc import Mapping
from datetime import timedelta

import msgspec

from botharness.bots.identity.lifecycle import BotClosed
from botharness.chat.messaging import channels, inbox
from botharness.chat.messaging.records import EventId
from botharness.core.clock import Timestamp, timestamp
from botharness.core.records import to_json
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.store import SessionId

#: Long enough to read the next card, and short enough to sit through when that card is left unanswered.
PATIENCE = timedelta(seconds=8)

#: Another card of the same Turn is unfinished, or a call that was allowed within a minute of this one still runs.
_MORE_TO_COME = """
    SELECT 1 FROM decisions this JOIN decisions other USING (session_id)
    WHERE this.message_id = ? AND other.state IN ('pending', 'allowed', 'started')
    AND (other.turn = this.turn OR abs(unixepoch(other.decided_at) - unixepoch(this.decided_at)) <= 60) LIMIT 1"""


def deliver(tx: Transaction, card_id: EventId, body: str, labels: Mapping[str, str], *, wakes: bool) -> None:
    """For a card that has just been closed."""
    sql = """
        INSERT INTO held_outcomes (bot_slug, session_id, origin, among_guests, labels, body, wakes, due_at)
        SELECT s.owner, s.id, coalesce(d.origin, d.channel_id), d.among_guests, ?, ?, ?, ?
        FROM decisions d JOIN sessions s ON s.id = d.session_id WHERE d.message_id = ? RETURNING session_id"""
    session_id = tx.value(sql, (to_json(labels), body, wakes, tx.now, card_id))
    if tx.value(_MORE_TO_COME, (card_id,)):
        keep_holding(tx, session_id)
    else:
        release(tx, session_id)


def keep_holding(tx: Transaction, session_id: SessionId) -> None:
    """Starts the wait again for what is held, if anything."""
    due_at = timestamp(tx.moment + PATIENCE)
    if tx.execute("UPDATE held_outcomes SET due_at = ? WHERE session_id = ?", (due_at, session_id)):
        tx.emit(AlarmMoved())


class HeldOutcomes(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        due_at: Timestamp | None = db.value("SELECT min(due_at) FROM held_outcomes")
        return due_at

    def ring(self, tx: Transaction) -> None:
        for session_id in tx.column("SELECT DISTINCT session_id FROM held_outcomes WHERE due_at <= ?", (tx.now,)):
            release(tx, session_id)

    def rewind(self, tx: Transaction) -> None:
        tx.execute("UPDATE held_outcomes SET due_at = ?", (tx.now,))


def release(tx: Transaction, session_id: SessionId, *, quietly: bool = False) -> None:
    # The rows go first, as posting one wakes the Session, which leads back here.
    sql = """
        DELETE FROM held_outcomes WHERE session_id = ?
        RETURNING id, bot_slug, origin, among_guests, labels, body, wakes"""
    for _, slug, origin, has_guests, labels, body, wakes in sorted(tx.rows(sql, (session_id,))):
        inbox.post(
            tx,
            slug,
            "decision",
            body=body,
            labels=msgspec.json.decode(labels),
            channel_id=origin or channels.ensure_dm(tx, slug),
            wakes=bool(wakes) and not quietly,
            has_guests=bool(has_guests),
        )


def drop_held(tx: Transaction, event: BotClosed) -> None:
    """Like the rest of a closed Bot's unread messages."""
    tx.execute("DELETE FROM held_outcomes WHERE bot_slug = ?", (event.slug,))
