"""What a closed Bot lacks, as things stand now."""

from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Literal, get_args

import msgspec

from botharness.agent.decisions.rules import ApprovalRule
from botharness.agent.schedules import commands as schedule_commands
from botharness.agent.schedules import store as schedules
from botharness.agent.schedules.store import ScheduleCheck, ScheduleId
from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.plans.router import PlanRouter
from botharness.core.errors import Refusal
from botharness.core.profile import Profile
from botharness.core.records import Record
from botharness.core.transaction import Reader
from botharness.data.backup import suspension
from botharness.data.backup.suspension import HeldCheck, HeldRule, Kind, Suspended
from botharness.engine.sessions import store as sessions
from botharness.tools.web import store as internet
from botharness.tools.web.search import HOSTED

#: `suspended` can be given back as it was. `missing` needs a key, a folder or a new time first.
State = Literal["suspended", "missing", "resolved"]

#: Whether the Human has set a thing up again by hand.
_RESOLVED: dict[Kind, str] = {
    "grant": "grants WHERE bot_slug = :slug AND path = :subject AND revoked_at IS NULL",
    "full-access": "full_access WHERE bot_slug = :slug",
    "web-access": "free_web_access WHERE bot_slug = :slug",
    "mcp-server": "mcp_enabled WHERE bot_slug = :slug AND server = :subject",
    "webhook": "webhooks WHERE bot_slug = :slug",
    "schedule": "schedules WHERE id = :held AND next_at IS NOT NULL",
    "goal": "goals WHERE id = :held AND state != 'paused'",
}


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


def of_model(db: Reader, router: PlanRouter, slug: Slug) -> list[ReadinessItem]:
    session = sessions.get(db, bots.get(db, slug).orchestrator_id)
    try:
        routes = router.routes(db, session)
        problem = router.problem_with(routes[0]) if routes else ""
    except Refusal as refusal:
        problem = refusal.message
    return [] if problem is None else [ReadinessItem(0, "model", problem, "missing")]


def of_suspensions(db: Reader, profile: Profile, slug: Slug, now: datetime) -> list[ReadinessItem]:
    """Blocks, as it looks for each granted folder."""
    items = [
        ReadinessItem(
            each.id,
            each.kind,
            each.subject,
            "resolved" if _is_resolved(db, each) else "suspended" if _is_intact(db, profile, each, now) else "missing",
            msgspec.json.decode(each.held, type=HeldRule).rule if each.kind == "approval-rule" else None,
            msgspec.json.decode(each.held, type=HeldCheck).check if each.kind == "schedule-check" else None,
        )
        for each in suspension.of(db, slug)
    ]
    return sorted(items, key=lambda item: get_args(Kind).index(item.kind))


def _is_resolved(db: Reader, suspended: Suspended) -> bool:
    if suspended.kind == "private-host":
        return suspended.subject in internet.PRIVATE_HOSTS.get(db)
    if suspended.kind == "web-search":
        return internet.SEARCH.get(db) is not None
    where = _RESOLVED.get(suspended.kind)
    return bool(where and db.rows(f"SELECT 1 FROM {where}", suspended._asdict()))


def _is_intact(db: Reader, profile: Profile, suspended: Suspended, now: datetime) -> bool:
    _, slug, kind, subject, held = suspended
    with suppress(Refusal, OSError, RuntimeError, ValueError):
        match kind:
            case "grant":
                is_as_shown = db.rows("SELECT 1 FROM grants WHERE id = ? AND path = ?", (held, subject))
                return bool(is_as_shown) and _is_grantable(profile, Path(subject))
            case "web-search":
                return subject not in HOSTED
            case "mcp-server":
                return bool(db.rows("SELECT 1 FROM mcp_servers WHERE name = ?", (subject,)))
            case "schedule":
                return bool(schedule_commands.first_time(db, schedules.get(db, slug, ScheduleId(held)).cadence, now))
            case "schedule-check":
                consent = msgspec.json.decode(held, type=HeldCheck)
                return schedules.get(db, slug, consent.schedule_id).check == ScheduleCheck(consent.check.command)
            case _:
                return kind not in ("webhook", "chat-app")
    return False


def _is_grantable(profile: Profile, folder: Path) -> bool:
    """On this machine the path may lead through a link to some other folder, or into the Profile."""
    is_itself = folder.resolve(strict=True) == folder and folder.is_dir()
    return is_itself and not any(map(profile.home.samefile, (folder, *folder.parents)))
