"""What a restore takes away. Consent was given on another machine, for other folders, programs and neighbours."""

from typing import Literal, NamedTuple

from msgspec.structs import replace

from botharness.agent.decisions.rules import ApprovalRule
from botharness.agent.schedules import store as schedules
from botharness.agent.schedules.store import ScheduleCheck, ScheduleId
from botharness.agent.session_admin import policies
from botharness.bots.identity import lifecycle
from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotReopened, ProfileRestored
from botharness.bots.identity.store import Slug
from botharness.core.records import Record, to_json
from botharness.core.transaction import Reader, Transaction
from botharness.im import identities
from botharness.tools.web import store as internet

Kind = Literal[
    "model",
    "grant",
    "full-access",
    "approval-rule",
    "web-access",
    "private-host",
    "web-search",
    "mcp-server",
    "hand-access",
    "webhook",
    "chat-app",
    "schedule",
    "schedule-check",
    "goal",
]

#: Each kind: what the Bots had of it, as slug, subject and `held`, and how it is taken away.
_AUTHORITY: dict[Kind, tuple[str, str]] = {
    "grant": (
        "SELECT bot_slug, path, id FROM grants WHERE revoked_at IS NULL",
        "UPDATE grants SET revoked_at = :now WHERE revoked_at IS NULL",
    ),
    "full-access": ("SELECT bot_slug, '', '' FROM full_access", "DELETE FROM full_access"),
    "approval-rule": (
        "SELECT bot_slug, '', json_object('fingerprint', fingerprint, 'rule', json(rule)) FROM approval_rules",
        "DELETE FROM approval_rules",
    ),
    "web-access": ("SELECT bot_slug, '', '' FROM free_web_access", "DELETE FROM free_web_access"),
    "mcp-server": ("SELECT bot_slug, server, '' FROM mcp_enabled", "DELETE FROM mcp_servers"),
    "hand-access": ("SELECT bot_slug, hand, '' FROM hand_access", "DELETE FROM hand_access"),
    "webhook": ("SELECT bot_slug, '', '' FROM webhooks", "DELETE FROM webhooks"),
}


class Suspended(NamedTuple):
    id: int
    slug: Slug
    kind: Kind
    subject: str
    held: str


class HeldRule(Record, frozen=True):
    fingerprint: str
    rule: ApprovalRule


class HeldCheck(Record, frozen=True):
    schedule_id: ScheduleId
    check: ScheduleCheck


def of(db: Reader, slug: Slug) -> list[Suspended]:
    sql = "SELECT id, bot_slug, kind, subject, held FROM suspensions WHERE bot_slug = ? ORDER BY id"
    return [Suspended(*row) for row in db.rows(sql, (slug,))]


def make_cold(tx: Transaction, *, old_home: str, home: str) -> None:
    for kind, (had, taking) in _AUTHORITY.items():
        for slug, subject, held in tx.rows(had):
            _note(tx, slug, kind, subject, held)
        tx.execute(taking, {"now": tx.now})
    search, hosts = internet.set_search(tx, None), internet.PRIVATE_HOSTS.get(tx)
    internet.set_private_hosts(tx, ())
    policies.choose(tx, "session_delete", "required")

    for bot in bots.every(tx):
        for host in hosts:
            _note(tx, bot.slug, "private-host", host)
        if search:
            _note(tx, bot.slug, "web-search", search.provider, to_json(search))
        for identity in identities.bound(tx, bot.slug):
            _note(tx, bot.slug, "chat-app", f"{identity.platform.title()} ({identity.account.name})")
        _suspend_routines(tx, bot.slug)
        lifecycle.close(tx, bot.slug, "archived" if bot.standing == "archived" else "cold")
    tx.emit(ProfileRestored())

    tx.execute("DELETE FROM erasures WHERE path != ''")  # A backup does not get to name files for removal.
    old, new = (to_json(f"{each}/")[1:-1] for each in (old_home, home))
    if old_home.startswith("/") and old != new:
        for table, column in (("session_events", "event"), ("suspensions", "held")):
            sql = f"UPDATE OR REPLACE {table} SET {column} = replace({column}, ?1, ?2) WHERE instr({column}, ?1)"
            for part in ("bots/", "attachments/", "skills/"):
                tx.execute(sql, (old + part, new + part))


def _suspend_routines(tx: Transaction, slug: Slug) -> None:
    """Closing turns them off. A check also loses its consent, as the Bot may turn a schedule on by itself."""
    for schedule in schedules.of_bot(tx, slug):
        if schedule.next_at:
            _note(tx, slug, "schedule", schedule.title, schedule.id)
        if (check := schedule.check) and check != ScheduleCheck(check.command):
            _note(tx, slug, "schedule-check", schedule.title, to_json(HeldCheck(schedule.id, check)))
            schedules.save(tx, replace(schedule, check=ScheduleCheck(check.command)))
    sql = "SELECT record ->> 'title', id FROM goals WHERE bot_slug = ? AND state = 'active'"
    for title, goal_id in tx.rows(sql, (slug,)):
        _note(tx, slug, "goal", title, goal_id)


def _note(tx: Transaction, slug: Slug, kind: Kind, subject: str, held: str = "") -> None:
    sql = "INSERT OR IGNORE INTO suspensions (bot_slug, kind, subject, held) VALUES (?, ?, ?, ?)"
    tx.execute(sql, (slug, kind, subject, held))


def forget(tx: Transaction, event: BotReopened) -> None:
    tx.execute("DELETE FROM suspensions WHERE bot_slug = ?", (event.slug,))
