"""What a closed Bot lacks, as things stand now."""

from contextlib import suppress
from datetime import datetime
from typing import Literal, get_args

import msgspec

from botharness.agent.decisions.owner import HeldRule
from botharness.agent.decisions.rules import ApprovalRule
from botharness.agent.schedules.owner import HeldCheck
from botharness.agent.schedules.store import ScheduleCheck
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.plans.router import PlanRouter
from botharness.core.errors import Refusal
from botharness.core.owner import Held, Owners, Permission, State
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.sentences import Sentence
from botharness.core.transaction import Reader
from botharness.data.backup import suspension
from botharness.data.backup.credentials import KEYS_LEFT_OUT
from botharness.engine.sessions import store as sessions
from botharness.models.credentials import Credentials
from botharness.models.interface import Route
from botharness.models.providers import provider_named

Kind = Literal[
    "model",
    "grant",
    "full-access",
    "approval-rule",
    "web-access",
    "private-host",
    "web-search",
    "mcp-server",
    "account",
    "hand-access",
    "webhook",
    "chat-app",
    "schedule",
    "schedule-check",
    "goal",
]


class ReadinessItem(Record, frozen=True):
    #: For `botReadinessConfirm`.
    id: int
    kind: Kind
    #: The folder, server or title. For `model`, what is wrong with it, if one is chosen.
    subject: str
    state: State
    rule: ApprovalRule | None = None
    check: ScheduleCheck | None = None


class Readiness(Record, frozen=True):
    #: Only a `model` item keeps the Bot from working. Without the others it can do less than it did.
    items: list[ReadinessItem]


def of_model(db: Reader, router: PlanRouter, keys: Credentials, slug: Slug) -> list[ReadinessItem]:
    bot = bots.get(db, slug)
    session = sessions.get(db, bot.orchestrator_id)
    try:
        routes = router.routes(db, session)
        problem = router.problem_with(routes[0]) if routes else ""
        if problem is None and bot.standing != "active":
            problem = _missing_key(db, keys, routes[0])
    except Refusal as refusal:
        problem = refusal.sentence
    return [] if problem is None else [ReadinessItem(0, "model", problem, "missing")]


def _missing_key(db: Reader, keys: Credentials, route: Route) -> str | None:
    provider = provider_named(route.provider)
    if keys.key(provider, route.base_url) or keys.name(provider, route.base_url) not in KEYS_LEFT_OUT.get(db):
        return None
    return Sentence(
        "The server at {address} had an API key, which a backup does not hold. Enter it again in Settings.",
        address=keys.address(provider, route.base_url),
    )


def of_suspensions(db: Reader, owners: Owners, profile: Profile, slug: Slug, now: datetime) -> list[ReadinessItem]:
    """Blocks, as it looks for each granted folder."""
    items = [
        ReadinessItem(
            each.id,
            msgspec.convert(each.kind, Kind),
            each.held.subject,
            _state(db, owners.permissions[each.kind], profile, each.held, now),
            msgspec.json.decode(each.held.detail, type=HeldRule).rule if each.kind == "approval-rule" else None,
            msgspec.json.decode(each.held.detail, type=HeldCheck).check if each.kind == "schedule-check" else None,
        )
        for each in suspension.of(db, slug)
    ]
    return sorted(items, key=lambda item: get_args(Kind).index(item.kind))


def _state(db: Reader, permission: Permission, profile: Profile, held: Held, now: datetime) -> State:
    with suppress(Refusal, OSError, RuntimeError, ValueError):
        return permission.state(db, profile, held, now)
    return "missing"
