import type { Provider } from "../core/api/types";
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

export function AddressField({ provider, value, onChange }: TextProps & { provider: Provider }) {
  const t = useText(text);
  return (
    <TextField
      label={provider.kind === "cloud" ? t.endpoint : t.address}
      hint={t.clouds[provider.id]?.address}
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
  return <TextField label={label} hint={hint} type="password" required={required} value={value} onChange={onChange} />;
}
