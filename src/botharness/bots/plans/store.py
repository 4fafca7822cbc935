"""Each Bot's own plan, and the Route that each of its Assignments was given."""

from typing import NamedTuple

import msgspec

from botharness.bots.identity.store import Slug
from botharness.bots.plans.plan import Plan
from botharness.bots.plans.presets import PlansChanged, PresetId
from botharness.core.records import to_json
from botharness.core.transaction import Reader, Transaction
from botharness.engine.sessions.hooks import OwnerRerouted
from botharness.engine.sessions.store import SessionId
from botharness.models.interface import Route


class StoredPlan(NamedTuple):
    #: None follows the Profile's default model.
    plan: Plan | None = None
    #: The preset that it was copied from, until it is edited.
    preset_id: PresetId | None = None
    revision: int = 0


def get(db: Reader, slug: Slug) -> StoredPlan:
    row = db.row("SELECT plan, preset_id, revision FROM model_plans WHERE bot_slug = ?", (slug,))
    if row is None:
        return StoredPlan()
    plan, preset_id, revision = row
    return StoredPlan(plan and msgspec.json.decode(plan, type=Plan), preset_id, revision)


def put(tx: Transaction, slug: Slug, plan: Plan | None, preset_id: PresetId | None = None) -> None:
    row = (slug, to_json(plan) if plan else None, preset_id, get(tx, slug).revision + 1)
    tx.execute("INSERT OR REPLACE INTO model_plans VALUES (?, ?, ?, ?)", row)
    tx.emit(PlansChanged())
    tx.emit(OwnerRerouted(slug))


def route_of(db: Reader, session_id: SessionId) -> Route | None:
    stored = db.value("SELECT route FROM session_routes WHERE session_id = ?", (session_id,))
    return msgspec.json.decode(stored, type=Route) if stored else None


def set_route(tx: Transaction, session_id: SessionId, route: Route | None) -> None:
    """None has the Session follow the Profile's default model."""
    if route:
        tx.execute("INSERT OR REPLACE INTO session_routes VALUES (?, ?)", (session_id, to_json(route)))
    else:
        tx.execute("DELETE FROM session_routes WHERE session_id = ?", (session_id,))
