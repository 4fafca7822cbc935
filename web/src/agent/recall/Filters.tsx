import { useRead } from "../../core/api/queries";
import type { Args } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { SelectField, TextField } from "../../core/ui/Field";
import { text } from "./text";

export type Narrowing = Pick<Args<"search">, "slug" | "since" | "until">;

/** Without a last day, a date field takes six digits for the year. */
const LAST_DAY = "9998-12-31";

export function Filters({ value, onChange }: { value: Narrowing; onChange(value: Narrowing): void }) {
  const t = useText(text);
  const bots = useRead("list", {}).data?.bots ?? [];
  const bind = (name: keyof Narrowing) => ({
    value: value[name] ?? "",
    onChange: (typed: string) => onChange({ ...value, [name]: typed || undefined }),
  });
  return (
    <div className="search-filters">
      <SelectField label={t.bot} {...bind("slug")}>
        <option value="">{t.anyBot}</option>
        {bots.map(({ slug, displayName }) => (
          <option key={slug} value={slug}>
            {displayName}
          </option>
        ))}
      </SelectField>
      <TextField type="date" label={t.since} max={value.until ?? LAST_DAY} {...bind("since")} />
      <TextField type="date" label={t.until} min={value.since} max={LAST_DAY} {...bind("until")} />
    </div>
  );
}
