"""The daily spend cap: a Bot that has reached it starts no model request until tomorrow."""

from datetime import date
from typing import Annotated, NamedTuple

from msgspec import Meta

from botharness.agent.usage import ledger
from botharness.agent.usage.days import day_of, end_of
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging import channels
from botharness.chat.messaging.records import SYSTEM
from botharness.chat.messaging.sending import send
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.events import Broadcast
from botharness.core.sentences import Sentence
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.store import Session, Woken

Dollars = Annotated[float, Meta(ge=0.01, le=1_000_000)]


class Cap(NamedTuple):
    dollars: float
    reached_on: str | None

    def is_reached(self, today: date) -> bool:
        return self.reached_on == today.isoformat()


class SpendCapChanged(Broadcast, frozen=True):
    """`spendCap` and `cappedBots` have a new answer."""

    topic = "usage/cap-changed"
    slug: Slug


class Capped(Hold):
    def __init__(self, clock: Clock) -> None:
        self._clock = clock

    def holds(self, db: Reader, session: Session) -> bool:
        cap = get(db, Slug(session.owner))
        return cap is not None and cap.is_reached(day_of(self._clock.now()))


class Midnight(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        day = db.value("SELECT min(reached_on) FROM spend_caps")
        return timestamp(end_of(date.fromisoformat(day))) if day else None

    def ring(self, tx: Transaction) -> None:
        enforce(tx)

    rewind = ring


def get(db: Reader, slug: Slug) -> Cap | None:
    row = db.row("SELECT dollars, reached_on FROM spend_caps WHERE bot_slug = ?", (slug,))
    return Cap(*row) if row else None


def every(db: Reader) -> dict[Slug, Cap]:
    return {slug: Cap(*cap) for slug, *cap in db.rows("SELECT bot_slug, dollars, reached_on FROM spend_caps")}


def put(tx: Transaction, slug: Slug, dollars: float | None) -> None:
    if dollars is None:
        tx.execute("DELETE FROM spend_caps WHERE bot_slug = ?", (slug,))
        _wake(tx, slug)
    else:
        sql = "INSERT INTO spend_caps VALUES (?1, ?2, NULL) ON CONFLICT DO UPDATE SET dollars = ?2"
        tx.execute(sql, (slug, dollars))
        enforce(tx)
    tx.emit(SpendCapChanged(slug))


def enforce(tx: Transaction) -> None:
    """Stops each Bot that has come to its cap, and frees each that is under it again."""
    today = day_of(tx.moment)
    for slug, cap in every(tx).items():
        spent = round(ledger.spent(tx, slug, today), 9)
        reached_on = today.isoformat() if spent >= cap.dollars else None
        if reached_on == cap.reached_on:
            continue
        tx.execute("UPDATE spend_caps SET reached_on = ? WHERE bot_slug = ?", (reached_on, slug))
        tx.emit(SpendCapChanged(slug))
        if reached_on:
            tx.emit(AlarmMoved())
            notice = Sentence(
                "{name} has spent ${spent:,.2f} today, and its daily cap is ${dollars:,.2f}. It keeps its "
                "messages, and continues at midnight or when you raise the cap.",
                name=bots.get(tx, slug).identity.display_name,
                spent=spent,
                dollars=cap.dollars,
            )
            send(tx, SYSTEM, channels.ensure_dm(tx, slug), notice)
        else:
            _wake(tx, slug)


def _wake(tx: Transaction, slug: Slug) -> None:
    for session_id in {bots.get(tx, slug).orchestrator_id, *sessions.unfinished(tx), *inputs.sessions_to_wake(tx)}:
        if sessions.get(tx, session_id).owner == slug:
            tx.emit(Woken(session_id))
