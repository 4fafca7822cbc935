"""The daily spend cap: a Bot that has reached it starts no model request until tomorrow."""

from datetime import date
from typing import Annotated, NamedTuple

from msgspec import Meta

from botharness.agent.usage import ledger
from botharness.agent.usage.days import day_of, end_of
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.chat.messaging.sending import tell_human
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.events import Broadcast
from botharness.core.sentences import Sentence
from botharness.core.settings import Setting
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.store import Session, Woken

Dollars = Annotated[float, Meta(ge=0.01, le=1_000_000)]
#: For each Bot that has no cap of its own.
DEFAULT = Setting[float | None]("default-daily-cap", float | None, 20.0)


class Cap(NamedTuple):
    dollars: float
    reached_on: str | None
    #: Set for this Bot, as against the Profile's default.
    is_own: bool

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
    sql = "SELECT is_own, dollars, reached_on FROM spend_caps WHERE bot_slug = ?"
    is_own, own, reached_on = db.row(sql, (slug,)) or (False, None, None)
    dollars = own if is_own else DEFAULT.get(db)
    return Cap(dollars, reached_on, bool(is_own)) if dollars else None


def any_own(db: Reader) -> bool:
    return db.value("SELECT 1 FROM spend_caps WHERE dollars IS NOT NULL LIMIT 1") is not None


def reached(db: Reader, today: date) -> list[Slug]:
    return db.column("SELECT bot_slug FROM spend_caps WHERE reached_on = ?", (today.isoformat(),))


def put(tx: Transaction, slug: Slug, dollars: float | None) -> None:
    sql = "INSERT INTO spend_caps VALUES (?1, 1, ?2, NULL) ON CONFLICT DO UPDATE SET is_own = 1, dollars = ?2"
    tx.execute(sql, (slug, dollars))
    enforce(tx)
    tx.emit(SpendCapChanged(slug))


def put_default(tx: Transaction, dollars: float | None) -> None:
    DEFAULT.set(tx, dollars)
    enforce(tx)


def enforce(tx: Transaction) -> None:
    """Stops each Bot that has come to its cap, and frees each that is under it again."""
    today = day_of(tx.moment)
    sql = "SELECT slug, reached_on FROM bots LEFT JOIN spend_caps ON bot_slug = slug"
    for slug, was_reached_on in tx.rows(sql):
        cap, spent = get(tx, slug), round(ledger.spent(tx, slug, today), 9)
        reached_on = today.isoformat() if cap and spent >= cap.dollars else None
        if reached_on == was_reached_on:
            continue
        sql = "INSERT INTO spend_caps VALUES (?1, 0, NULL, ?2) ON CONFLICT DO UPDATE SET reached_on = ?2"
        tx.execute(sql, (slug, reached_on))
        tx.emit(SpendCapChanged(slug))
        if cap and reached_on:
            tx.emit(AlarmMoved())
            notice = Sentence(
                "{name} has spent ${spent:,.2f} today, and its daily cap is ${dollars:,.2f}. It keeps its "
                "messages, and continues at midnight or when you raise the cap.",
                name=bots.get(tx, slug).identity.display_name,
                spent=spent,
                dollars=cap.dollars,
            )
            tell_human(tx, slug, notice)
        else:
            _wake(tx, slug)


def _wake(tx: Transaction, slug: Slug) -> None:
    for session_id in {bots.get(tx, slug).orchestrator_id, *sessions.unfinished(tx), *inputs.sessions_to_wake(tx)}:
        if sessions.get(tx, session_id).owner == slug:
            tx.emit(Woken(session_id))
