"""Daily totals. Tokens are added with each request's outcome, and its cost follows when somebody needs it."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from botharness.agent.usage.days import day_of
from botharness.agent.usage.price_list import Billable, is_free
from botharness.bots.identity.store import Slug
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.hooks import Attempted
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.store import TASK_ROOM
from botharness.models.interface import Usage

_SUMS = ("requests", "failed", "unreported", "input", "cached_input", "cache_write", "output", "cache_basis", "cost")
_FOLD = f"""
    INSERT INTO usage_days (bot_slug, day, role, provider, model, purpose, {", ".join(_SUMS)}, unpriced)
    VALUES (?, ?, ?, ?, ?, ?, {", ".join("?" * len(_SUMS))}, 0)
    ON CONFLICT DO UPDATE SET {", ".join(f"{n} = coalesce({n} + excluded.{n}, {n}, excluded.{n})" for n in _SUMS)}
    RETURNING id"""
#: The dollars that a token of input, and one of output, cost on the dearest models.
_DEAREST_INPUT, _DEAREST_OUTPUT = 150e-6, 600e-6

#: One Bot, or None for all those that share the Profile's cap.
Payer = Slug | None


class Spending(NamedTuple):
    known: float
    #: What the requests that wait for a price could add, at any price.
    at_most_more: float


def fold(tx: Transaction, attempt: Attempted) -> None:
    session, route, usage = attempt.session, attempt.route, (attempt.usage or Usage()).plausible()
    at, cost = tx.moment, 0.0 if is_free(route) else usage.dollars
    day_id = tx.value(
        _FOLD,
        (
            *(session.owner, day_of(tx, at).isoformat(), session.role, route.provider, route.model, _purpose(attempt)),
            *(1, attempt.failed, usage.input is None or usage.output is None),
            *(usage.input, usage.cached_input, usage.cache_write, usage.output),
            None if usage.cached_input is None else usage.input,
            cost,
        ),
    )
    if cost is None and usage != Usage():
        sql = "INSERT INTO usage_to_price (day_id, request) VALUES (?, ?)"
        tx.execute(sql, (day_id, to_json(Billable(route, usage, at))))


def to_price(db: Reader, limit: int) -> dict[int, str]:
    """Encoded `Billable`s, newest first because a cap waits for those."""
    return dict(db.rows("SELECT seq, request FROM usage_to_price ORDER BY seq DESC LIMIT ?", (limit,)))


def add_costs(tx: Transaction, costs: Iterable[tuple[int, float | None]]) -> None:
    for seq, cost in costs:
        day_id = tx.value("DELETE FROM usage_to_price WHERE seq = ? RETURNING day_id", (seq,))
        if cost is None:
            tx.execute("UPDATE usage_days SET unpriced = unpriced + 1 WHERE id = ?", (day_id,))
        else:
            tx.execute("UPDATE usage_days SET cost = coalesce(cost, 0) + ? WHERE id = ?", (cost, day_id))


def spending(db: Reader, payer: Payer, day: date) -> Spending:
    sql = f"""
        SELECT total(cost), (
            SELECT total(request ->> '$.usage.input') * ?3 + total(request ->> '$.usage.output') * ?4
            FROM usage_to_price WHERE day_id IN (SELECT id FROM {_days_of(payer)}))
        FROM {_days_of(payer)}"""
    known, waiting = db.row(sql, (payer, day.isoformat(), _DEAREST_INPUT, _DEAREST_OUTPUT))
    return Spending(round(known, 9), waiting)


def average_cost(db: Reader, payer: Payer, day: date) -> float:
    """Of a request to the dearest model that was used that day."""
    sql = f"""
        SELECT max(cost / max(requests - failed - (SELECT count(*) FROM usage_to_price WHERE day_id = d.id), 1))
        FROM {_days_of(payer)}"""
    return float(db.value(sql, (payer, day.isoformat())) or 0)


def _days_of(payer: Payer) -> str:
    sharing = "NOT IN (SELECT bot_slug FROM spend_caps WHERE is_own)"
    return f"usage_days d WHERE bot_slug {'= ?1' if payer else sharing} AND day = ?2"


def _purpose(attempt: Attempted) -> str:
    if attempt.for_compaction:
        return "summaries"
    if attempt.session.role != ORCHESTRATOR:
        return "assignments"
    return attempt.room.removeprefix(TASK_ROOM) if attempt.room.startswith(TASK_ROOM) else "chat"
