"""Model Presets: named plans to copy from. No Bot depends on one."""

from typing import Any, NewType

import msgspec

from botharness.bots.plans.plan import Plan
from botharness.core.errors import NotFound, Refusal
from botharness.core.events import Broadcast
from botharness.core.ids import new_id
from botharness.core.records import Record, to_json
from botharness.core.sentences import Sentence
from botharness.core.text import require_name
from botharness.core.transaction import Reader, Transaction

PresetId = NewType("PresetId", str)

_SELECT = "SELECT id, name, plan, revision FROM model_presets"


class Preset(Record, frozen=True):
    id: PresetId
    name: str
    plan: Plan
    revision: int


class PlansChanged(Broadcast, frozen=True):
    """`modelPresets` or `modelPlan` has a new answer."""

    topic = "plans/changed"


def create(tx: Transaction, name: str, plan: Plan) -> Preset:
    preset_id = PresetId(new_id())
    sql = "INSERT INTO model_presets VALUES (?, ?, ?, 1)"
    tx.execute(sql, (preset_id, _free_name(tx, name, preset_id), to_json(plan)))
    tx.emit(PlansChanged())
    return get(tx, preset_id)


def update(tx: Transaction, preset_id: PresetId, name: str, plan: Plan) -> Preset:
    sql = "UPDATE model_presets SET name = ?, plan = ?, revision = revision + 1 WHERE id = ?"
    tx.execute(sql, (_free_name(tx, name, preset_id), to_json(plan), preset_id))
    tx.emit(PlansChanged())
    return get(tx, preset_id)


def delete(tx: Transaction, preset_id: PresetId) -> None:
    tx.execute("DELETE FROM model_presets WHERE id = ?", (get(tx, preset_id).id,))
    tx.emit(PlansChanged())


def get(db: Reader, preset_id: PresetId) -> Preset:
    row = db.row(f"{_SELECT} WHERE id = ?", (preset_id,))
    if row is None:
        raise NotFound("There is no Model Preset {preset_id!r}.", preset_id=preset_id)
    return _from_row(row)


def every(db: Reader) -> list[Preset]:
    return [_from_row(row) for row in db.rows(f"{_SELECT} ORDER BY name")]


def _free_name(db: Reader, typed: str, preset_id: PresetId) -> str:
    name = require_name(typed, Sentence("preset"))
    if db.value("SELECT 1 FROM model_presets WHERE name = ? AND id != ?", (name, preset_id)):
        raise Refusal("duplicate", "There is already a preset named {name!r}. Choose another name.", name=name)
    return name


def _from_row(row: Any) -> Preset:
    preset_id, name, plan, revision = row
    return Preset(preset_id, name, msgspec.json.decode(plan, type=Plan), revision)
