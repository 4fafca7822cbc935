"""The bridge methods behind the Overview."""

import asyncio
from itertools import islice
from typing import Annotated, Literal

from msgspec import Meta

from botharness.agent.usage import report
from botharness.agent.usage.days import day_of
from botharness.agent.usage.report import TeamUsage
from botharness.bots.identity.store import Slug
from botharness.core import time_zone
from botharness.core.clock import Clock
from botharness.core.database import Database
from botharness.core.method import method
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transaction import Reader
from botharness.engine.sessions.hooks import Hold
from botharness.engine.sessions.role_names import ORCHESTRATOR
from botharness.engine.sessions.runner import Runner
from botharness.views.activity import directory
from botharness.views.activity.directory import SessionSummary
from botharness.views.overview import commits, traffic
from botharness.views.overview.commits import MemoryActivity
from botharness.views.overview.traffic import DayTraffic

Limit = Annotated[int, Meta(ge=1, le=1000)]

_MEMORIES_PER_PAGE = 10


class LiveBot(Record, frozen=True):
    slug: Slug
    #: Those that run or are about to, the Orchestrator first.
    sessions: list[SessionSummary]


class LiveBots(Record, frozen=True):
    bots: list[LiveBot]
    #: How many there are, listed or not.
    total: int


class MemoryOverview(Record, frozen=True):
    #: On the Human's calendar, oldest first.
    days: list[str]
    bots: list[MemoryActivity]
    #: Set if there are more. Pass it as `offset`.
    next_offset: int | None = None


@method
def activity_overview(
    db: Reader, profile: Profile, runner: Runner, holds: list[Hold], /, limit: Limit = 24
) -> LiveBots:
    """The Bots that are not idle, by slug, each with its live Sessions."""
    statuses = runner.statuses()

    def live(slug: str) -> LiveBot:
        sessions = sorted(statuses[slug], key=lambda session: session.role != ORCHESTRATOR)
        return LiveBot(Slug(slug), [directory.summary(db, profile, statuses, holds, each.id) for each in sessions])

    return LiveBots([live(slug) for slug in islice(sorted(statuses), limit)], len(statuses))


@method
async def channel_activity_today(db: Database, clock: Clock, /, limit: Limit = 8) -> DayTraffic:
    """How many messages each DM and Group has had today, by sender."""
    return await db.read_on_thread(traffic.read, db.read(day_of, clock.now()), limit)


@method
async def overview_usage(
    db: Database, clock: Clock, /, period: Literal["today", "week"] = "week", limit: Limit = 5
) -> TeamUsage:
    """The tokens of all Bots, today or over the last seven days, and the `limit` Bots that used most."""
    days = report.days_between(None, None, 1 if period == "today" else 7, db.read(day_of, clock.now()))
    return await db.read_on_thread(report.of_team, days, most_bots=limit)


@method
async def overview_memory(
    db: Database, profile: Profile, clock: Clock, /, offset: Annotated[int, Meta(ge=0, le=10**9)] = 0
) -> MemoryOverview:
    """The Memory commits of ten Bots over the last seven days. The Bot that worked last comes first."""
    week, end = report.days_between(None, None, None, db.read(day_of, clock.now())), offset + _MEMORIES_PER_PAGE
    sql = """
        SELECT slug FROM bots WHERE standing != 'archived'
        ORDER BY (SELECT max(seq) FROM session_events WHERE session_id = orchestrator_id) DESC, slug LIMIT ? OFFSET ?"""
    slugs = db.read(lambda reader: reader.column(sql, (_MEMORIES_PER_PAGE + 1, offset)))
    zone = db.read(time_zone.of_human)
    listed = await asyncio.to_thread(
        lambda: [commits.read(slug, profile.memory(slug), week, zone) for slug in slugs[:_MEMORIES_PER_PAGE]]
    )
    return MemoryOverview([day.isoformat() for day in week], listed, end if len(slugs) > len(listed) else None)
