"""What a restore takes away. Consent was given on another machine, for other folders, programs and neighbours."""

from collections.abc import Collection
from typing import NamedTuple

from botharness.bots.identity import lifecycle
from botharness.bots.identity import store as bots
from botharness.bots.identity.lifecycle import BotReopened
from botharness.bots.identity.store import Slug
from botharness.core.errors import Refusal
from botharness.core.owner import Held, Owners
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction


class Suspended(NamedTuple):
    id: int
    kind: str
    held: Held


def of(db: Reader, slug: Slug) -> list[Suspended]:
    sql = "SELECT id, kind, bot_slug, subject, held FROM suspensions WHERE bot_slug = ? ORDER BY id"
    return [Suspended(number, kind, Held(*held)) for number, kind, *held in db.rows(sql, (slug,))]


def make_cold(tx: Transaction, owners: Owners, *, old_home: str, home: str) -> None:
    for kind, permission in owners.permissions.items():
        for held in permission.suspend(tx):
            sql = "INSERT OR IGNORE INTO suspensions (kind, bot_slug, subject, held) VALUES (?, ?, ?, ?)"
            tx.execute(sql, (kind, *held))
    for bot in bots.every(tx):
        lifecycle.close(tx, bot.slug, "archived" if bot.standing == "archived" else "cold")

    old, new = (to_json(f"{each}/")[1:-1] for each in (old_home, home))
    has_moved = old_home.startswith("/") and old != new
    moved = {old + part: new + part for part in ("bots/", "attachments/", "skills/") if has_moved}
    for paths in moved.items():
        tx.execute("UPDATE OR REPLACE suspensions SET held = replace(held, ?1, ?2) WHERE instr(held, ?1)", paths)
    for owner in owners:
        owner.restore(tx, moved)


def forget(tx: Transaction, event: BotReopened) -> None:
    tx.execute("DELETE FROM suspensions WHERE bot_slug = ?", (event.slug,))


def activate(tx: Transaction, owners: Owners, slug: Slug, ids: Collection[int]) -> None:
    """Reopens the Bot, and ends the suspensions that the Human has confirmed."""
    chosen = [each for each in of(tx, slug) if each.id in ids]
    if len(chosen) != len(ids):
        raise stale()
    lifecycle.reopen(tx, slug)
    for each in chosen:
        owners.permissions[each.kind].give_back(tx, each.held)


def stale() -> Refusal:
    return Refusal("report-stale", "Some of that can no longer be restored, so nothing was done. Read the new list.")
