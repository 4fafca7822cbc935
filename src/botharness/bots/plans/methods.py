from typing import Annotated

from msgspec import Meta

from botharness.bots.identity import store as bots
from botharness.bots.identity.store import Slug
from botharness.bots.plans import presets, store
from botharness.bots.plans.plan import Plan, TypedPlan
from botharness.bots.plans.presets import Preset, PresetId
from botharness.bots.plans.router import PlanRouter
from botharness.core.errors import require_revision
from botharness.core.method import method
from botharness.core.records import Empty, Record
from botharness.core.transaction import Reader, Transaction

PresetName = Annotated[str, Meta(max_length=80)]


class OnePreset(Record, frozen=True):
    preset: Preset


class Presets(Record, frozen=True):
    presets: list[Preset]


class BotPlan(Record, frozen=True):
    revision: int
    #: One sentence for each of its Routes that cannot be used.
    problems: list[str]
    #: Absent while the Bot uses the Profile's default model.
    plan: Plan | None = None
    #: The preset that it was copied from, while the two are still alike.
    preset_id: PresetId | None = None


@method
def model_presets(db: Reader, /) -> Presets:
    """Every Model Preset, by name."""
    return Presets(presets.every(db))


@method
def model_preset_create(tx: Transaction, /, name: PresetName, plan: TypedPlan) -> OnePreset:
    """Saves a plan under a name, to apply to any Bot."""
    return OnePreset(presets.create(tx, name, plan.checked()))


@method
def model_preset_update(
    tx: Transaction, /, preset_id: PresetId, name: PresetName, plan: TypedPlan, expected_revision: int
) -> OnePreset:
    """Changes a preset. Bots that it was applied to keep their copies."""
    require_revision(presets.get(tx, preset_id).revision, expected_revision)
    return OnePreset(presets.update(tx, preset_id, name, plan.checked()))


@method
def model_preset_delete(tx: Transaction, /, preset_id: PresetId) -> Empty:
    """Deletes a preset. Bots that it was applied to keep their copies."""
    presets.delete(tx, preset_id)
    return Empty()


@method
def model_preset_apply(tx: Transaction, router: PlanRouter, /, slug: Slug, preset_id: PresetId) -> BotPlan:
    """Replaces a Bot's plan with a copy of the preset, from its next Turn on."""
    store.put(tx, bots.get(tx, slug).slug, presets.get(tx, preset_id).plan, preset_id)
    return _view(tx, router, slug)


@method
def model_plan(db: Reader, router: PlanRouter, /, slug: Slug) -> BotPlan:
    """A Bot's Model Plan, and what is wrong with it. Contacts no provider."""
    return _view(db, router, bots.get(db, slug).slug)


@method
def model_plan_set(
    tx: Transaction, router: PlanRouter, /, slug: Slug, plan: TypedPlan, expected_revision: int
) -> BotPlan:
    """Gives a Bot a plan of its own, from its next Turn on. Existing Assignments keep their Routes."""
    require_revision(store.get(tx, bots.get(tx, slug).slug).revision, expected_revision)
    store.put(tx, slug, plan.checked())
    return _view(tx, router, slug)


@method
def model_plan_clear(tx: Transaction, router: PlanRouter, /, slug: Slug) -> BotPlan:
    """Puts a Bot back on the Profile's default model."""
    store.put(tx, bots.get(tx, slug).slug, None)
    return _view(tx, router, slug)


def _view(db: Reader, router: PlanRouter, slug: Slug) -> BotPlan:
    plan, preset_id, revision = store.get(db, slug)
    if plan is None:
        return BotPlan(revision, [])
    problems = list(dict.fromkeys(filter(None, map(router.problem_with, plan.routes))))
    return BotPlan(
        revision, problems, plan, preset_id if preset_id and presets.get(db, preset_id).plan == plan else None
    )
