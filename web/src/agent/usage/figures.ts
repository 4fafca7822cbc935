import type { Value } from "../../core/api/types";
import { defineText } from "../../core/i18n/language";

export type Report = Value<"profileUsage">["usage"];
export type Totals = Report["totals"];
export type Share = Report["days"][number];

function figuresFor(locale: string, unknown: string) {
  const numbers = (options: Intl.NumberFormatOptions) => {
    const formatter = new Intl.NumberFormat(locale, options);
    return (value?: number | null) => (value == null ? unknown : formatter.format(value));
  };
  const currency = { style: "currency", currency: "USD" } as const;
  const cents = numbers(currency);
  const fractions = numbers({ ...currency, maximumSignificantDigits: 2 });
  // A day is the Host's, so it must not move with the browser's time zone.
  const dates = new Intl.DateTimeFormat(locale, { month: "short", day: "numeric", timeZone: "UTC" });
  return {
    tokens: numbers({ notation: "compact", maximumSignificantDigits: 3 }),
    exact: numbers({}),
    percent: numbers({ style: "percent" }),
    dollars: (value?: number | null) => (value && value < 0.01 ? fractions(value) : cents(value)),
    day: (day: string) => dates.format(new Date(day)),
  };
}

export const figures = defineText(figuresFor("en", "Unknown"), figuresFor("zh-CN", "未知"));

/** With no request, a sum is known to be nothing. */
export const known = (totals: Totals, figure: "tokens" | "cost") => (totals.requests ? totals[figure] : 0);
