import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Choice } from "../../core/ui/Choice";
import { Problem } from "../../core/ui/Feedback";
import { SelectField, TextField } from "../../core/ui/Field";
import { type Cadence, cadenceOf, type Timing, WEEK } from "./cadence";
import { useMoment } from "./moments";
import { text } from "./text";
import { ZoneField } from "./ZoneField";

export function TimingFields({ timing, onChange }: { timing: Timing; onChange(timing: Timing): void }) {
  const t = useText(text);
  const { kind, days } = timing;
  const set = (patch: Partial<Timing>) => onChange({ ...timing, ...patch });
  const bind = (name: "time" | "every" | "unit" | "at" | "cron") => ({
    className: name === "cron" ? "input schedule-code" : "input",
    value: timing[name],
    onChange: (value: string) => set({ [name]: value }),
  });
  const toggle = (day: number) => set({ days: WEEK.filter((each) => days.includes(each) !== (each === day)) });
  const kinds = Object.entries(t.kinds).map(([value, label]) => ({ value: value as Timing["kind"], label }));
  const zone = <ZoneField value={timing.timeZone} onChange={(timeZone) => set({ timeZone })} />;
  const cadence = cadenceOf(timing);
  return (
    <div className="timing">
      <Choice label={t.when} value={kind} options={kinds} onChange={(kind) => set({ kind })} />
      <div className="timing-fields">
        {kind === "daily" && <TextField label={t.time} {...bind("time")} type="time" />}
        {kind === "cron" && <TextField label={t.cron} hint={t.cronHint} {...bind("cron")} verbatim />}
        {kind === "once" && <TextField label={t.at} {...bind("at")} type="datetime-local" />}
        {kind !== "interval" && zone}
        {kind === "interval" && (
          <>
            <TextField label={t.every} {...bind("every")} type="number" min={0} step="any" />
            <SelectField label={t.unit} {...bind("unit")}>
              {Object.entries(t.units).map(([unit, label]) => (
                <option key={unit} value={unit}>
                  {label}
                </option>
              ))}
            </SelectField>
          </>
        )}
      </div>
      {kind === "daily" && (
        <fieldset className="timing-days" aria-label={t.days}>
          {WEEK.map((day) => (
            <button key={day} type="button" aria-pressed={days.includes(day)} onClick={() => toggle(day)}>
              {t.weekdays[day]}
            </button>
          ))}
        </fieldset>
      )}
      {cadence ? <Preview cadence={cadence} /> : <p className="hint">{t.incomplete}</p>}
    </div>
  );
}

function Preview({ cadence }: { cadence: Cadence }) {
  const t = useText(text);
  const moment = useMoment();
  const query = queryFor("schedulePreview", { cadence, count: 3 });
  const { data, error } = useQuery({ ...query, gcTime: 0, placeholderData: keepPreviousData });
  if (error) return <Problem error={error} />;
  // The Host wrote these on the schedule's own clock, whose zone this browser may not know.
  const spell = (time: string) => (cadence.timeZone ? moment(`${time.slice(0, 19)}Z`, "UTC") : moment(time));
  return (
    <div className="timing-preview hint">
      {data?.times.length === 0 ? t.never : t.upcoming}
      <ul className="list" aria-label={t.upcoming}>
        {data?.times.map((time) => (
          <li key={time}>{spell(time)}</li>
        ))}
      </ul>
    </div>
  );
}
