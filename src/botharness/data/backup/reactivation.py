"""Ends the suspensions that the Human confirms, in the transaction that activates their Bot."""

from collections.abc import Collection

import msgspec
from msgspec.structs import replace

from botharness.agent.decisions import rules
from botharness.agent.goals import commands as goal_commands
from botharness.agent.goals import store as goals
from botharness.agent.goals.store import GoalId
from botharness.agent.schedules import commands as schedule_commands
from botharness.agent.schedules import store as schedules
from botharness.agent.schedules.commands import Changes
from botharness.agent.schedules.store import ScheduleId
from botharness.bots.access import full_access
from botharness.bots.access.grants import GrantsChanged
from botharness.bots.identity import lifecycle
from botharness.bots.identity.store import Slug
from botharness.core.errors import Refusal
from botharness.core.records import to_json
from botharness.core.transaction import Transaction
from botharness.data.backup import suspension
from botharness.data.backup.suspension import HeldCheck, HeldRule, Suspended
from botharness.tools.gui import audit
from botharness.tools.gui import store as gui
from botharness.tools.gui.device import DeviceName
from botharness.tools.mcp import store as mcp
from botharness.tools.web import store as internet
from botharness.tools.web.search import SearchService


def activate(tx: Transaction, slug: Slug, ids: Collection[int]) -> None:
    chosen = [each for each in suspension.of(tx, slug) if each.id in ids]
    if len(chosen) != len(ids):
        raise stale()
    lifecycle.reopen(tx, slug)
    for each in chosen:
        _give_back(tx, each)


def stale() -> Refusal:
    return Refusal("report-stale", "Some of that can no longer be given back, so nothing was done. Read the new list.")


def _give_back(tx: Transaction, suspended: Suspended) -> None:
    _, slug, kind, subject, held = suspended
    match kind:
        case "grant":
            # The same Grant and not a new one, because saved approvals name it.
            tx.execute("UPDATE OR IGNORE grants SET revoked_at = NULL WHERE id = ? AND bot_slug = ?", (held, slug))
            tx.emit(GrantsChanged(slug))
        case "full-access":
            full_access.set_mode(tx, slug, "danger-full-access")
        case "approval-rule":
            _save_rule(tx, slug, msgspec.json.decode(held, type=HeldRule))
        case "web-access":
            internet.set_free(tx, slug, True)
        case "private-host":
            internet.set_private_hosts(tx, tuple(dict.fromkeys((*internet.PRIVATE_HOSTS.get(tx), subject))))
        case "web-search":
            internet.set_search(tx, msgspec.json.decode(held, type=SearchService))
        case "mcp-server":
            mcp.set_enabled(tx, slug, subject, True)
        case "hand-access":
            hand = msgspec.convert(subject, DeviceName)
            gui.set_access(tx, slug, hand, True)
            audit.add(tx, slug, hand, "access-on")
        case "schedule":
            schedule_commands.update(tx, "human", slug, ScheduleId(held), Changes(enabled=True))
        case "schedule-check":
            consent = msgspec.json.decode(held, type=HeldCheck)
            schedules.save(tx, replace(schedules.get(tx, slug, consent.schedule_id), check=consent.check))
        case "goal":
            goal_commands.set_state(tx, goals.get(tx, slug, GoalId(held)), "active")


def _save_rule(tx: Transaction, slug: Slug, held: HeldRule) -> None:
    if held.rule.exact:  # Afresh, as it may name a folder of the Profile, which has moved.
        rules.save(tx, slug, held.rule.exact, exact=True)
    else:
        row = (held.rule.id, slug, held.fingerprint, to_json(held.rule))
        tx.execute("INSERT OR IGNORE INTO approval_rules VALUES (?, ?, ?, ?)", row)
        tx.emit(rules.RulesChanged(slug))
