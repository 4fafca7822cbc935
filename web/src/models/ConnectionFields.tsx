import type { ModelSettings, Provider } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { SelectField, TextField } from "../core/ui/Field";
import { text } from "./text";

interface TextProps {
  value: string;
  onChange(value: string): void;
}

export function ProviderField({ providers, value, onChange }: TextProps & { providers: Provider[] }) {
  const t = useText(text);
  return (
    <SelectField label={t.provider} value={value} onChange={onChange}>
      {providers.map(({ id, name }) => (
        <option key={id} value={id}>
          {name}
        </option>
      ))}
    </SelectField>
  );
}

export const takesAddress = ({ kind }: Provider) => kind === "cloud" || kind === "server";

/** Whether the Host has a key that it would send there. Each key belongs to the address that it was given for. */
export function hasKeyAt({ keys }: ModelSettings, provider: Provider, typed?: string | null): boolean {
  const address = typed?.trim().replace(/(\/chat\/completions)?\/*$/, "") || provider.baseUrl;
  return keys.some((key) => key.provider === provider.id && (!key.baseUrl || key.baseUrl === address));
}

export function AddressField({ provider, value, onChange }: TextProps & { provider: Provider }) {
  const t = useText(text);
  return (
    <TextField
      label={provider.kind === "cloud" ? t.endpoint : t.address}
      hint={t.clouds[provider.id]?.address}
      name="baseUrl"
      required
      inputMode="url"
      verbatim
      placeholder={provider.kind === "cloud" ? "https://" : "http://localhost:8080/v1"}
      value={value}
      onChange={onChange}
    />
  );
}

interface KeyFieldProps extends TextProps {
  label: string;
  hint: string;
  required: boolean;
}

export function KeyField({ label, hint, required, value, onChange }: KeyFieldProps) {
  return (
    <TextField
      label={label}
      hint={hint}
      name="apiKey"
      type="password"
      required={required}
      value={value}
      onChange={onChange}
    />
  );
}
