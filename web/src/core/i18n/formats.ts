import { defineText } from "./language";
import { dateOf, onClock } from "./zone";

const DAY = 86_400_000;

function daysAgo(at: string): number {
  return (Date.parse(dateOf(Date.now())) - Date.parse(dateOf(at))) / DAY;
}

function size(bytes: number): string {
  if (bytes < 1000) return `${bytes} B`;
  if (bytes < 999_500) return `${Math.round(bytes / 1e3)} kB`;
  return bytes < 999_950_000 ? `${(bytes / 1e6).toFixed(1)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}

function formatsFor(language: string, today: string, yesterday: string) {
  // The browser's own region decides the order of a date and the 12- or 24-hour clock.
  const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`) && /^[\w-]+$/.test(tag)) ?? language;
  const time = onClock(locale, { timeStyle: "short" }, { hour: "numeric", minute: "2-digit", timeZoneName: "short" });
  const shortDate = onClock(locale, { month: "short", day: "numeric" });
  const longDate = onClock(locale, { dateStyle: "full" });
  const megabytes = new Intl.NumberFormat(locale, { style: "unit", unit: "megabyte", maximumFractionDigits: 0 });
  return {
    time,
    size,
    count: new Intl.NumberFormat(locale).format,
    full: onClock(locale, { dateStyle: "medium", timeStyle: "medium" }, { dateStyle: "medium", timeStyle: "long" }),
    day: (at: string) => [today, yesterday][daysAgo(at)] ?? longDate(at),
    recent: (at: string) => [time(at), yesterday][daysAgo(at)] ?? shortDate(at),
    megabytes: (bytes: number) => megabytes.format(bytes / 1e6),
  };
}

export const formats = defineText(formatsFor("en", "Today", "Yesterday"), formatsFor("zh", "今天", "昨天"));
