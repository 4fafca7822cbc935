import type { FormEvent, ReactNode } from "react";
import type { Schemas } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { SelectField } from "../../core/ui/Field";
import { text } from "./text";

export type Provider = Schemas["AccountProvider"];

export interface FormProps {
  providers: Provider[];
  onDone(): void;
}

interface FrameProps {
  title: string;
  saving: { isPending: boolean; error: Error | null };
  /** Absent if there is nothing to save. */
  onSave?(): void;
  onCancel(): void;
  children: ReactNode;
}

export function AccountForm({ title, saving, onSave, onCancel, children }: FrameProps) {
  const t = useText(text);

  function submit(event: FormEvent) {
    event.preventDefault();
    onSave?.();
  }

  return (
    <form className="form" onSubmit={submit}>
      <h3>{title}</h3>
      {children}
      <Problem error={saving.error} />
      <div className="actions">
        <Button onClick={onCancel}>{t.cancel}</Button>
        <Button type="submit" variant="primary" busy={saving.isPending} disabled={!onSave}>
          {t.save}
        </Button>
      </div>
    </form>
  );
}

interface ProviderProps {
  providers: Provider[];
  value?: Provider;
  help?: string | null;
  onChange(provider?: Provider): void;
}

export function ProviderField({ providers, value, help, onChange }: ProviderProps) {
  const t = useText(text);
  return (
    <SelectField
      label={t.provider}
      hint={help && <HostWords>{help}</HostWords>}
      value={value?.name ?? ""}
      onChange={(name) => onChange(providers.find((each) => each.name === name))}
    >
      <option value="">{t.other}</option>
      {providers.map(({ name }) => (
        <option key={name}>{name}</option>
      ))}
    </SelectField>
  );
}
