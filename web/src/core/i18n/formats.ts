import { defineText } from "./language";

const DAY = 86_400_000;

function daysAgo(at: string): number {
  // Rounded, because a day on which the clocks change is not 24 hours long.
  return Math.round((new Date().setHours(0, 0, 0, 0) - new Date(at).setHours(0, 0, 0, 0)) / DAY);
}

function formatsFor(language: string, today: string, yesterday: string) {
  // The browser's own region decides the order of a date and the 12- or 24-hour clock.
  const locale = navigator.languages.find((tag) => tag.startsWith(`${language}-`) && /^[\w-]+$/.test(tag)) ?? language;
  const dates = (options: Intl.DateTimeFormatOptions) => {
    const formatter = new Intl.DateTimeFormat(locale, options);
    return (at: string) => formatter.format(new Date(at));
  };
  const time = dates({ timeStyle: "short" });
  const shortDate = dates({ month: "short", day: "numeric" });
  const longDate = dates({ dateStyle: "full" });
  const megabytes = new Intl.NumberFormat(locale, { style: "unit", unit: "megabyte", maximumFractionDigits: 0 });
  return {
    time,
    count: new Intl.NumberFormat(locale).format,
    full: dates({ dateStyle: "medium", timeStyle: "medium" }),
    day: (at: string) => [today, yesterday][daysAgo(at)] ?? longDate(at),
    recent: (at: string) => [time(at), yesterday][daysAgo(at)] ?? shortDate(at),
    megabytes: (bytes: number) => megabytes.format(bytes / 1e6),
  };
}

export const formats = defineText(formatsFor("en", "Today", "Yesterday"), formatsFor("zh", "今天", "昨天"));
