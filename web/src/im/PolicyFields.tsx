import { useText } from "../core/i18n/language";
import { SelectField, TextField } from "../core/ui/Field";
import type { Choices, Policy } from "./model";
import { text } from "./text";

interface PolicyProps {
  choices: Choices;
  /** What is in force where nothing is chosen. Without it, everything has to be. */
  inherited?: Policy;
  onChange(choices: Choices): void;
}

export function PolicyFields({ choices, inherited, onChange }: PolicyProps) {
  const t = useText(text);
  const { collect, wake } = { collect: choices.collect ?? inherited?.collect, wake: choices.wake ?? inherited?.wake };
  const select = (name: "collect" | "wake" | "followThreads", labels: Record<string, string>) => (
    <SelectField
      label={t.policy[name]}
      value={String(choices[name] ?? "")}
      onChange={(value) =>
        onChange({
          ...choices,
          [name]: value === "" ? undefined : name === "followThreads" ? value === "true" : value,
        })
      }
    >
      {inherited && <option value="">{t.inherited(labels[String(inherited[name])] ?? "")}</option>}
      {Object.entries(labels).map(([value, label]) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </SelectField>
  );
  const number = (name: "count" | "intervalSeconds", max: number) => (
    <TextField
      label={t.policy[name]}
      type="number"
      min={1}
      max={max}
      placeholder={String(inherited?.[name] ?? "")}
      value={choices[name] ?? ""}
      onChange={(value) => onChange({ ...choices, [name]: value ? Number(value) : undefined })}
    />
  );
  return (
    <div className="im-grid">
      {select("collect", t.collect)}
      {collect !== "nothing" && select("followThreads", t.follow)}
      {collect === "all" && select("wake", t.wake)}
      {collect === "all" && wake === "digest" && (
        <div className="im-grid">
          {number("count", 100)}
          {number("intervalSeconds", 86_400)}
        </div>
      )}
    </div>
  );
}
