"""Reads the daily totals, summed each way that a chart needs."""

from datetime import date, timedelta
from typing import Any, Literal

import msgspec

from botharness.bots.identity.store import Slug
from botharness.core.errors import InvalidInput
from botharness.core.records import Record
from botharness.core.transaction import Reader

MAX_DAYS, _DEFAULT_DAYS = 182, 7
_MAX_ROWS, _MAX_CHOICES = 2000, 1000

UsageRole = Literal["orchestrator", "assignment", "subagent"]
_Dimension = Literal["day", "role", "provider", "model", "purpose"]

_TOTALS = """
    coalesce(sum(requests), 0), coalesce(sum(failed), 0), coalesce(sum(unreported), 0), coalesce(sum(unpriced), 0),
    coalesce(sum(input) + sum(output), sum(input), sum(output)) AS tokens,
    sum(input), sum(cached_input), sum(cache_write), sum(output),
    1.0 * sum(cached_input) / sum(cache_basis), sum(cost)"""
_MATCHING = """
    FROM usage_days WHERE bot_slug = :slug AND day BETWEEN :first AND :last AND role = coalesce(:role, role)
    AND provider = coalesce(:provider, provider) AND model = coalesce(:model, model)"""


class Totals(Record, frozen=True):
    """Sums of what is known. An absent figure is unknown, not zero."""

    requests: int
    failed: int
    #: Requests whose tokens the provider did not report, or not all of them.
    unreported: int
    #: Requests to a model with no known price.
    unpriced: int
    tokens: int | None = None
    #: The whole prompt, cached or not.
    input: int | None = None
    cached_input: int | None = None
    cache_write: int | None = None
    output: int | None = None
    #: Among the requests that reported it, the share of input that was read from a cache.
    cache_ratio: float | None = None
    #: US dollars, at list prices.
    cost: float | None = None


class UsageShare(Record, frozen=True):
    name: str
    totals: Totals


class UsageRow(Record, frozen=True):
    day: str
    role: UsageRole
    provider: str
    model: str
    totals: Totals


class UsageChoices(Record, frozen=True):
    """What the Bot has ever used, whatever the filters."""

    providers: list[str]
    models: list[str]


class UsageReport(Record, frozen=True):
    totals: Totals
    #: The same filters, without the dates.
    all_time: Totals
    #: Every day of the range, oldest first.
    days: list[UsageShare]
    models: list[UsageShare]
    providers: list[UsageShare]
    roles: list[UsageShare]
    #: `chat`, `assignments`, `summaries`, `webhook`, and `schedule:<id>` for each that runs in a context of its own.
    purposes: list[UsageShare]
    rows: list[UsageRow]
    choices: UsageChoices
    #: A list was cut at its limit. `totals`, `allTime` and `days` are whole regardless.
    truncated: bool


class Filter(msgspec.Struct, frozen=True, kw_only=True):
    slug: Slug
    days: list[date]
    role: UsageRole | None
    provider: str | None
    model: str | None


class TeamUsage(Record, frozen=True):
    totals: Totals
    #: Every day of the range, oldest first.
    days: list[UsageShare]
    #: By slug, the heaviest first.
    bots: list[UsageShare]
    #: How many made a request, listed or not.
    bot_count: int


def days_between(first: date | None, last: date | None, count: int | None, today: date) -> list[date]:
    last = last or today
    if first and count:
        raise InvalidInput("Give fromDay or days, not both.")
    count = (last - first).days + 1 if first else count or _DEFAULT_DAYS
    if last > today:
        raise InvalidInput("The range cannot end after today, which on the Host is {today}.", today=today)
    if not 1 <= count <= min(MAX_DAYS, last.toordinal()):
        raise InvalidInput(
            "The range must start no later than it ends, and cover at most {limit} days.", limit=MAX_DAYS
        )
    return [last - timedelta(days=back) for back in reversed(range(count))]


def read(db: Reader, wanted: Filter) -> UsageReport:
    days = [day.isoformat() for day in wanted.days]
    ever = {"slug": wanted.slug, "role": wanted.role, "provider": wanted.provider, "model": wanted.model}
    ever |= {"first": date.min.isoformat(), "last": date.max.isoformat()}
    within: dict[str, Any] = ever | {"first": days[0], "last": days[-1]}

    def shares(by: _Dimension) -> list[UsageShare]:
        sql = f"SELECT {by}, {_TOTALS} {_MATCHING} GROUP BY {by} ORDER BY tokens DESC, {by} LIMIT {_MAX_CHOICES}"
        return [UsageShare(name, Totals(*totals)) for name, *totals in db.rows(sql, within)]

    def choices(by: _Dimension) -> list[str]:
        sql = f"SELECT DISTINCT {by} FROM usage_days WHERE bot_slug = ? ORDER BY {by} LIMIT {_MAX_CHOICES + 1}"
        return db.column(sql, (wanted.slug,))

    key = "day, role, provider, model"
    rows = db.rows(
        f"SELECT {key}, {_TOTALS} {_MATCHING} GROUP BY {key} ORDER BY day DESC LIMIT {_MAX_ROWS + 1}", within
    )
    used_days, models = {share.name: share for share in shares("day")}, choices("model")
    return UsageReport(
        totals=Totals(*db.row(f"SELECT {_TOTALS} {_MATCHING}", within)),
        all_time=Totals(*db.row(f"SELECT {_TOTALS} {_MATCHING}", {**ever})),
        days=[used_days.get(day) or UsageShare(day, Totals(0, 0, 0, 0)) for day in days],
        models=shares("model"),
        providers=shares("provider"),
        roles=shares("role"),
        purposes=shares("purpose"),
        rows=[UsageRow(day, role, by, model, Totals(*sums)) for day, role, by, model, *sums in rows[:_MAX_ROWS]],
        choices=UsageChoices(choices("provider"), models[:_MAX_CHOICES]),
        truncated=len(rows) > _MAX_ROWS or len(models) > _MAX_CHOICES,
    )


def of_team(db: Reader, span: list[date], *, most_bots: int) -> TeamUsage:
    days = [day.isoformat() for day in span]
    # Bot by Bot, so that the index skips all the other days.
    within = "FROM bots CROSS JOIN usage_days ON bot_slug = slug AND day BETWEEN :first AND :last"
    bounds: dict[str, Any] = {"first": days[0], "last": days[-1]}
    by_day = {day: Totals(*sums) for day, *sums in db.rows(f"SELECT day, {_TOTALS} {within} GROUP BY day", bounds)}
    by_bot = db.rows(f"SELECT slug, {_TOTALS} {within} GROUP BY slug ORDER BY tokens DESC, slug", bounds)
    return TeamUsage(
        totals=Totals(*db.row(f"SELECT {_TOTALS} {within}", bounds)),
        days=[UsageShare(day, by_day.get(day) or Totals(0, 0, 0, 0)) for day in days],
        bots=[UsageShare(slug, Totals(*sums)) for slug, *sums in by_bot[:most_bots]],
        bot_count=len(by_bot),
    )
