from datetime import date
from typing import Annotated

from msgspec import Meta

from botharness.agent.usage import caps, ledger, report
from botharness.agent.usage.days import day_of
from botharness.agent.usage.meter import Meter, Pricing
from botharness.agent.usage.price_list import Billable, needs_price
from botharness.agent.usage.pricer import Pricer
from botharness.agent.usage.report import MAX_DAYS, Filter, UsageReport, UsageRole
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.plans import store as plans
from botharness.bots.plans.plan import name_of
from botharness.core.clock import Clock, Timestamp, timestamp
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.records import Empty, Record, to_json
from botharness.core.transaction import Reader, Transaction
from botharness.models.interface import Usage
from botharness.models.service import Models


class ProfileUsage(Record, frozen=True):
    at: Timestamp
    #: Tokens are always whole. Costs lag while requests wait for a price (`reconciling`), or if pricing fails.
    status: Pricing
    usage: UsageReport


class SpendCap(Record, frozen=True):
    #: US dollars a day.
    dollars: float
    spent_today: float
    reached: bool
    #: Pricing has failed, so recent requests are not counted.
    degraded: bool
    #: This is the Profile's cap, and `spent_today` counts all the Bots that share it.
    is_default: bool = False


class DefaultSpendCap(Record, frozen=True):
    #: US dollars a day. Absent if there is none.
    dollars: float | None = None


class BotSpendCap(Record, frozen=True):
    cap: SpendCap | None = None


class CappedBots(Record, frozen=True):
    slugs: list[Slug]


class UnpricedModels(Record, frozen=True):
    models: list[str]


@method
async def profile_usage(
    db: Database,
    meter: Meter,
    clock: Clock,
    /,
    slug: Slug,
    days: Annotated[int, Meta(ge=1, le=MAX_DAYS)] | None = None,
    from_day: date | None = None,
    to_day: date | None = None,
    role: UsageRole | None = None,
    provider: str | None = None,
    model: str | None = None,
    price: bool = True,
) -> ProfileUsage:
    """A Bot's tokens and cost over at most 182 days in the Human's zone: by default the last 7."""
    db.read(bots.get, slug)
    span = report.days_between(from_day, to_day, days, db.read(day_of, clock.now()))
    if price:
        status = await meter.price()
    else:
        status = "reconciling" if db.read(ledger.to_price, 1) else "ready"
    usage = db.read(report.read, Filter(slug=slug, days=span, role=role, provider=provider, model=model))
    return ProfileUsage(timestamp(clock.now()), status, usage)


@method
async def spend_cap(db: Database, meter: Meter, clock: Clock, /, slug: Slug, price: bool = True) -> BotSpendCap:
    """A Bot's daily cap, if it has one, and how much of it is spent. Without `price`, the Profile's may lag."""
    db.read(bots.get, slug)
    cap = db.read(caps.get, slug)
    degraded = cap is not None and (price or cap.payer is not None) and await meter.price() == "degraded"
    cap, today = db.read(caps.get, slug), db.read(day_of, clock.now())
    if cap is None:
        return BotSpendCap()
    spent = db.read(ledger.spending, cap.payer, today).known
    return BotSpendCap(SpendCap(cap.dollars, spent, cap.is_reached(today), degraded, not cap.payer))


@method
def capped_bots(db: Reader, clock: Clock, /) -> CappedBots:
    """The Bots that their daily cap holds now."""
    return CappedBots(caps.reached(db, day_of(db, clock.now())))


@method
async def spend_cap_set(db: Database, meter: Meter, /, slug: Slug, dollars: caps.Dollars | None) -> Empty:
    """Caps what a Bot and its Assignments spend in a day, counting what they have spent today. Null removes the cap."""
    await db.write(lambda tx: caps.put(tx, bots.get(tx, slug).slug, dollars))
    if dollars:
        await meter.price()
    return Empty()


@method
def spend_cap_share(tx: Transaction, /, slug: Slug) -> None:
    """Puts a Bot back under the Profile's cap."""
    caps.share(tx, bots.get(tx, slug).slug)


@method
def default_spend_cap(db: Reader, /) -> DefaultSpendCap:
    """The Profile's daily cap, which is shared by all the Bots that have none of their own."""
    return DefaultSpendCap(caps.DEFAULT.get(db))


@method
def default_spend_cap_set(tx: Transaction, /, dollars: caps.Dollars | None) -> DefaultSpendCap:
    """Changes that cap. Null removes it."""
    caps.put_default(tx, dollars)
    return DefaultSpendCap(dollars)


@method
async def unpriced_models(db: Database, models: Models, pricer: Pricer, clock: Clock, /, slug: Slug) -> UnpricedModels:
    """The models that a Bot is set to use and that have no known price. A cap cannot count their requests."""
    plan = db.read(plans.get, db.read(bots.get, slug).slug).plan
    routes = [route for route in (plan.routes if plan else [models.route]) if route and needs_price(route)]
    samples = [to_json(Billable(route, Usage(input=1, output=1), clock.now())) for route in routes]
    costs = await pricer.dollars(samples) if samples else []
    return UnpricedModels(sorted({name_of(route) for route, cost in zip(routes, costs, strict=True) if cost is None}))
