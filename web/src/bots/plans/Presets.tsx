import { Pencil, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { PlanForm } from "./PlanForm";
import { nameOf, type Plan, type Preset } from "./plan";
import { text } from "./text";

export default function Presets() {
  const t = useText(text);
  const { data, error, refetch } = useRead("modelPresets", {});
  const remove = useWrite("modelPresetDelete");
  const [editing, setEditing] = useState<{ preset?: Preset }>();
  const [deleting, setDeleting] = useState<string>();
  if (editing) return <PresetForm preset={editing.preset} onDone={() => setEditing(undefined)} />;
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form presets">
      <p className="hint">{t.about}</p>
      {data.presets.length === 0 && <p>{t.noPresets}</p>}
      <ul className="list">
        {data.presets.map((preset) => (
          <li key={preset.id} className="inline">
            <div className="grow">
              <div className="truncate">{preset.name}</div>
              <div className="truncate hint">{nameOf(preset.plan.orchestrator)}</div>
            </div>
            {deleting === preset.id ? (
              <>
                <Button small autoFocus onClick={() => setDeleting(undefined)}>
                  {t.cancel}
                </Button>
                <Button small variant="danger" onClick={() => remove.mutate({ presetId: preset.id })}>
                  {t.confirmDelete}
                </Button>
              </>
            ) : (
              <>
                <IconButton icon={Pencil} label={t.edit(preset.name)} onClick={() => setEditing({ preset })} />
                <IconButton icon={Trash2} label={t.delete(preset.name)} onClick={() => setDeleting(preset.id)} />
              </>
            )}
          </li>
        ))}
      </ul>
      <Problem error={remove.error} />
      <Button icon={Plus} onClick={() => setEditing({})}>
        {t.newPreset}
      </Button>
    </div>
  );
}

function PresetForm({ preset, onDone }: { preset?: Preset; onDone(): void }) {
  const t = useText(text);
  const [name, setName] = useState(preset?.name ?? "");
  const create = useWrite("modelPresetCreate");
  const update = useWrite("modelPresetUpdate");
  const save = (plan: Plan) =>
    preset
      ? update.mutate({ presetId: preset.id, name, plan, expectedRevision: preset.revision }, { onSuccess: onDone })
      : create.mutate({ name, plan }, { onSuccess: onDone });
  return (
    <PlanForm plan={preset?.plan} saving={preset ? update : create} onSave={save} onCancel={onDone}>
      <TextField label={t.name} required autoFocus maxLength={80} value={name} onChange={setName} />
    </PlanForm>
  );
}
