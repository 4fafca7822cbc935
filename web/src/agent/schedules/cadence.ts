/** A cadence as the editor's fields hold it. Which times it means is for the Host to say. */
import type { Schemas } from "../../core/api/types";
import { wallClock, zone } from "../../core/i18n/zone";

export type Cadence = Schemas["Cadence"];
export type Schedule = Schemas["Schedule"];

export const UNITS = { minutes: 1, hours: 60, days: 1440 };
/** In cron's numbers, from Monday. */
export const WEEK = [1, 2, 3, 4, 5, 6, 0];

export interface Timing {
  kind: "daily" | "interval" | "once" | "cron";
  time: string;
  days: number[];
  every: string;
  unit: keyof typeof UNITS;
  /** On the clock of `timeZone`. */
  at: string;
  cron: string;
  timeZone: string;
}

const DAILY = /^(\d{1,2}) (\d{1,2}) \* \* (\*|[0-7](?:-[0-7])?(?:,[0-7](?:-[0-7])?)*)$/;
const HOUR = 3_600_000;

function daysOf(field: string): number[] {
  const ranges = (field === "*" ? "0-6" : field).split(",").map((range) => range.split("-").map(Number));
  const named = (day: number) => ranges.some(([from = 0, to = from]) => from <= day && day <= to);
  return WEEK.filter((day) => named(day) || (day === 0 && named(7)));
}

export function timingOf({ cron, everyMinutes, at, timeZone }: Cadence, defaultZone = ""): Timing {
  const blank: Timing = {
    kind: "daily",
    time: "09:00",
    days: WEEK,
    every: "30",
    unit: "minutes",
    at: wallClock(at ?? Date.now() + HOUR),
    cron: cron ?? "0 9 * * 1-5",
    timeZone: timeZone ?? defaultZone,
  };
  if (at) return { ...blank, kind: "once", timeZone: zone.get() };
  if (everyMinutes) {
    const unit = (["days", "hours"] as const).find((each) => everyMinutes % UNITS[each] === 0) ?? "minutes";
    return { ...blank, kind: "interval", every: String(everyMinutes / UNITS[unit]), unit };
  }
  if (!cron) return blank;
  const [, minute, hour, days] = DAILY.exec(cron) ?? [];
  if (!minute || !hour || !days) return { ...blank, kind: "cron" };
  return { ...blank, time: `${hour.padStart(2, "0")}:${minute.padStart(2, "0")}`, days: daysOf(days) };
}

/** Nothing while a field is empty. */
export function cadenceOf({ kind, time, days, every, unit, at, cron, timeZone }: Timing): Cadence | undefined {
  if (kind === "interval") return Number(every) > 0 ? { everyMinutes: Number(every) * UNITS[unit] } : undefined;
  if (kind === "once") return at ? { at, timeZone } : undefined;
  if (kind === "cron") return cron.trim() ? { cron, timeZone } : undefined;
  if (!time || days.length === 0) return undefined;
  const [hour, minute] = time.split(":").map(Number);
  return { cron: `${minute} ${hour} * * ${days.length === WEEK.length ? "*" : [...days].sort().join()}`, timeZone };
}
