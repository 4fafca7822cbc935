import { call } from "../core/api/client";
import { useCancellable } from "../core/api/queries";
import type { Args } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Problem } from "../core/ui/Feedback";
import { Field } from "../core/ui/Field";
import { text } from "./text";

interface ModelFieldProps {
  value: string;
  hint?: string;
  /** Where to ask for a list of models, if there is anywhere. */
  connection?: Args<"modelList">;
  onChange(model: string): void;
}

export function ModelField({ value, hint, connection, onChange }: ModelFieldProps) {
  const t = useText(text);
  const listing = useCancellable((args: Args<"modelList">, signal) => call("modelList", args, { signal }));
  const models = listing.data?.models;
  return (
    <Field label={t.model} hint={models?.length === 0 ? t.noModels : hint}>
      {(control) => (
        <>
          <div className="inline">
            <input
              {...control}
              className="input"
              name="model"
              required
              spellCheck={false}
              autoCapitalize="off"
              autoComplete="off"
              value={value}
              onChange={(event) => onChange(event.target.value)}
            />
            {connection && (
              <Button busy={listing.isPending} onClick={() => listing.mutate(connection)}>
                {t.listModels}
              </Button>
            )}
            {listing.isPending && <Button onClick={listing.cancel}>{t.cancel}</Button>}
          </div>
          {models && models.length > 0 && (
            <select
              className="input"
              aria-label={t.pickModel(models.length)}
              value={models.includes(value) ? value : ""}
              onChange={(event) => onChange(event.target.value)}
            >
              <option value="" disabled>
                {t.pickModel(models.length)}
              </option>
              {models.map((model) => (
                <option key={model}>{model}</option>
              ))}
            </select>
          )}
          <Problem error={listing.error} />
        </>
      )}
    </Field>
  );
}
