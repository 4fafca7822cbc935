import { useText } from "../../core/i18n/language";
import { SelectField } from "../../core/ui/Field";
import { text } from "./text";

export function ZoneField({ value, onChange }: { value: string; onChange(zone: string): void }) {
  const t = useText(text);
  const zones = [...new Set([value, "UTC", ...Intl.supportedValuesOf("timeZone")])].sort();
  return (
    <SelectField label={t.timeZone} value={value} onChange={onChange}>
      {zones.map((zone) => (
        <option key={zone}>{zone}</option>
      ))}
    </SelectField>
  );
}
