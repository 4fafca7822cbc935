"""Daily spend caps: a Bot that has reached its cap starts no model request until tomorrow.

The Bots that have no cap of their own share the Profile's.
"""

from datetime import date
from functools import cache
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
from botharness.core.time_zone import TimeZoneChanged
from botharness.core.timer import AlarmMoved, Alarms
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions import inputs
from botharness.engine.sessions import store as sessions
from botharness.engine.sessions.hooks import Hold, OwnerRerouted
from botharness.engine.sessions.store import Session, Woken
from botharness.models.service import RouteChosen

Dollars = Annotated[float, Meta(ge=0.01, le=1_000_000)]
DEFAULT = Setting[float | None]("default-daily-cap", float | None, 20.0)


class Cap(NamedTuple):
    dollars: float
    reached_on: str | None
    payer: ledger.Payer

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
        sql = "SELECT 1 FROM spend_caps WHERE bot_slug = ? AND reached_on = ?"
        return db.value(sql, (session.owner, day_of(db, self._clock.now()).isoformat())) is not None


class Midnight(Alarms):
    def earliest(self, db: Reader) -> Timestamp | None:
        day = db.value("SELECT min(reached_on) FROM spend_caps")
        return timestamp(end_of(db, date.fromisoformat(day))) if day else None

    def ring(self, tx: Transaction) -> None:
        enforce(tx)

    rewind = ring


def follow_zone(tx: Transaction, _: TimeZoneChanged) -> None:
    enforce(tx)
    tx.emit(AlarmMoved())


def get(db: Reader, slug: Slug) -> Cap | None:
    sql = "SELECT is_own, dollars, reached_on FROM spend_caps WHERE bot_slug = ?"
    is_own, own, reached_on = db.row(sql, (slug,)) or (False, None, None)
    dollars = own if is_own else DEFAULT.get(db)
    return Cap(dollars, reached_on, slug if is_own else None) if dollars else None


def any_own(db: Reader) -> bool:
    return db.value("SELECT 1 FROM spend_caps WHERE dollars IS NOT NULL LIMIT 1") is not None


def reached(db: Reader, today: date) -> list[Slug]:
    return db.column("SELECT bot_slug FROM spend_caps WHERE reached_on = ?", (today.isoformat(),))


def put(tx: Transaction, slug: Slug, dollars: float | None) -> None:
    sql = "INSERT INTO spend_caps VALUES (?1, 1, ?2, NULL) ON CONFLICT DO UPDATE SET is_own = 1, dollars = ?2"
    tx.execute(sql, (slug, dollars))
    enforce(tx)
    tx.emit(SpendCapChanged(slug))


def share(tx: Transaction, slug: Slug) -> None:
    tx.execute("UPDATE spend_caps SET is_own = 0, dollars = NULL WHERE bot_slug = ?", (slug,))
    enforce(tx)
    tx.emit(SpendCapChanged(slug))


def reconsider(tx: Transaction, event: OwnerRerouted | RouteChosen) -> None:
    """The shared cap does not stop a free model, so a Bot that it holds may ask again with its new one."""
    sql = """
        UPDATE spend_caps SET reached_on = NULL
        WHERE NOT is_own AND reached_on IS NOT NULL AND bot_slug = coalesce(?, bot_slug) RETURNING bot_slug"""
    for slug in tx.column(sql, (event.owner if isinstance(event, OwnerRerouted) else None,)):
        tx.emit(SpendCapChanged(slug))
        _wake(tx, slug)


def put_default(tx: Transaction, dollars: float | None) -> None:
    DEFAULT.set(tx, dollars)
    enforce(tx)


def enforce(tx: Transaction, asking: Slug | None = None) -> None:
    """Stops each Bot that has come to its cap, and frees each that is under it again.

    The shared cap stops a Bot only once it is `asking` for a request, or every idle Bot would send a notice.
    """
    today = day_of(tx, tx.moment)
    known: dict[Slug, str | None] = dict(tx.rows("SELECT bot_slug, reached_on FROM spend_caps"))
    spent_by = cache(lambda payer: ledger.spending(tx, payer, today).known)
    for slug, was_reached_on in (({asking: None} if asking else {}) | known).items():
        cap = get(tx, slug)
        applies = cap and (cap.payer or slug == asking or cap.is_reached(today))
        reached_on = today.isoformat() if cap and applies and spent_by(cap.payer) >= cap.dollars else None
        if reached_on == was_reached_on:
            continue
        sql = "INSERT INTO spend_caps VALUES (?1, 0, NULL, ?2) ON CONFLICT DO UPDATE SET reached_on = ?2"
        tx.execute(sql, (slug, reached_on))
        tx.emit(SpendCapChanged(slug))
        if cap and reached_on:
            tx.emit(AlarmMoved())
            tell_human(tx, slug, _notice(bots.get(tx, slug).identity.display_name, cap, spent_by(cap.payer)))
        else:
            _wake(tx, slug)


def _notice(name: str, cap: Cap, spent: float) -> str:
    if cap.payer:
        return Sentence(
            "{name} has spent ${spent:,.2f} today, and its daily cap is ${dollars:,.2f}. It keeps its "
            "messages, and continues at midnight or when you raise the cap.",
            name=name,
            spent=spent,
            dollars=cap.dollars,
        )
    return Sentence(
        "Your Bots have spent ${spent:,.2f} today, and the daily cap that they share is ${dollars:,.2f}. {name} "
        "keeps its messages, and continues at midnight or when you raise the cap.",
        name=name,
        spent=spent,
        dollars=cap.dollars,
    )


def _wake(tx: Transaction, slug: Slug) -> None:
    for session_id in {bots.get(tx, slug).orchestrator_id, *sessions.unfinished(tx), *inputs.sessions_to_wake(tx)}:
        if sessions.get(tx, session_id).owner == slug:
            tx.emit(Woken(session_id))
