import { language } from "../../core/i18n/language";
import { useStore } from "../../core/ui/store";

/** Writes a time with its weekday, and with its year if that is not this one. */
export function useMoment(): (at: string, timeZone?: string) => string {
  const chosen = useStore(language);
  const locale =
    navigator.languages.find((tag) => /^[\w-]+$/.test(tag) && tag.startsWith(chosen.slice(0, 2))) ?? chosen;
  return (at, timeZone) =>
    new Date(at).toLocaleString(locale, {
      timeZone,
      weekday: "short",
      year: new Date(at).getFullYear() === new Date().getFullYear() ? undefined : "numeric",
      month: "short",
      day: "numeric",
      hour: "numeric",
      minute: "2-digit",
    });
}
