import { language } from "../../core/i18n/language";
import { BROWSER_ZONE, dateOf, zone } from "../../core/i18n/zone";
import { useStore } from "../../core/ui/store";

/** Writes a time with its weekday, and with its year if that is not this one. It is on the Human's clock by default. */
export function useMoment(): (at: string, timeZone?: string) => string {
  const chosen = useStore(language);
  const own = useStore(zone);
  const locale =
    navigator.languages.find((tag) => /^[\w-]+$/.test(tag) && tag.startsWith(chosen.slice(0, 2))) ?? chosen;
  return (at, timeZone) =>
    new Date(at).toLocaleString(locale, {
      timeZone: timeZone ?? own,
      timeZoneName: timeZone || own === BROWSER_ZONE ? undefined : "short",
      weekday: "short",
      year: dateOf(at).slice(0, 4) === dateOf(Date.now()).slice(0, 4) ? undefined : "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
    });
}
