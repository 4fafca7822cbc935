/** The Human's time zone, on whose clock every time is shown. */
import { createStore } from "../ui/store";

export const BROWSER_ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

export const zone = createStore(BROWSER_ZONE);

/** A zone that this browser does not know gives way to its own. */
export function setZone(timeZone: string): void {
  try {
    zone.set(Intl.DateTimeFormat("en", { timeZone }).resolvedOptions().timeZone);
  } catch {
    zone.set(BROWSER_ZONE);
  }
}

/** Writes times on the Human's clock. `abroad` takes the place of `options` where that is not the browser's. */
export function onClock(locale: string, options: Intl.DateTimeFormatOptions, abroad = options) {
  const formatters = new Map<string, Intl.DateTimeFormat>();
  return (at: string | number): string => {
    const timeZone = zone.get();
    const formatter =
      formatters.get(timeZone) ??
      new Intl.DateTimeFormat(locale, { ...(timeZone === BROWSER_ZONE ? options : abroad), timeZone });
    formatters.set(timeZone, formatter);
    return formatter.format(new Date(at));
  };
}

// Sweden writes dates and times as ISO 8601 does.
export const dateOf = onClock("sv-SE", { dateStyle: "short" });
const timeOf = onClock("sv-SE", { timeStyle: "short" });

/** As a `datetime-local` field holds it. */
export const wallClock = (at: string | number) => `${dateOf(at)}T${timeOf(at)}`;
