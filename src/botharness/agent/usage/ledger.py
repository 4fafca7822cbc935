"""Daily totals. Tokens are added with each request's outcome, and its cost follows when somebody needs it."""

from collections.abc import Iterable
from datetime import date

from botharness.agent.usage.days import day_of
from botharness.agent.usage.price_list import Billable, is_free
from botharness.bots.identity.store import Slug
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.hooks import Attempted
from botharness.models.interface import Usage

_SUMS = ("requests", "failed", "unreported", "input", "cached_input", "cache_write", "output", "cache_basis", "cost")
_FOLD = f"""
    INSERT INTO usage_days (bot_slug, day, role, provider, model, {", ".join(_SUMS)}, unpriced)
    VALUES (?, ?, ?, ?, ?, {", ".join("?" * len(_SUMS))}, 0)
    ON CONFLICT DO UPDATE SET {", ".join(f"{n} = coalesce({n} + excluded.{n}, {n}, excluded.{n})" for n in _SUMS)}
    RETURNING id"""
#: No request comes near this. A count past it is a server's mistake, and would in time overflow a sum.
_MOST_TOKENS = 10**9


def fold(tx: Transaction, attempt: Attempted) -> None:
    session, route, usage = attempt.session, attempt.route, _plausible(attempt.usage or Usage())
    at, free = tx.moment, is_free(route)
    day_id = tx.value(
        _FOLD,
        (
            *(session.owner, day_of(at).isoformat(), session.role, route.provider, route.model),
            *(1, attempt.failed, usage.input is None or usage.output is None),
            *(usage.input, usage.cached_input, usage.cache_write, usage.output),
            None if usage.cached_input is None else usage.input,
            0.0 if free else None,
        ),
    )
    if not free and usage != Usage():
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


def spent(db: Reader, slug: Slug, day: date) -> float:
    """What is known to have been spent."""
    return float(db.value("SELECT total(cost) FROM usage_days WHERE bot_slug = ? AND day = ?", (slug, day.isoformat())))


def _plausible(usage: Usage) -> Usage:
    prompt, output = _within(usage.input, _MOST_TOKENS), _within(usage.output, _MOST_TOKENS)
    if prompt is None:
        return Usage(output=output)
    cached = _within(usage.cached_input, prompt)
    return Usage(prompt, cached, _within(usage.cache_write, prompt - (cached or 0)), output)


def _within(count: int | None, most: int) -> int | None:
    return count if count is not None and 0 <= count <= most else None
