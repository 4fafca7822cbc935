import { expect, test } from "vitest";
import { setZone } from "../../core/i18n/zone";
import { cadenceOf, timingOf } from "./cadence";

test.each([
  { cron: "5 9 * * *", timeZone: "Asia/Tokyo" },
  { cron: "0 18 * * 0,1,5", timeZone: "UTC" },
  { cron: "*/5 9-17 * * *", timeZone: "UTC" },
  { everyMinutes: 0.5 },
  { everyMinutes: 2880 },
])("the editor's fields give back %o", (cadence) => {
  expect(cadenceOf(timingOf(cadence))).toEqual(cadence);
});

test("a range of weekdays may end in cron's other Sunday", () => {
  expect(timingOf({ cron: "0 9 * * 1,5-7" }).days).toEqual([1, 5, 6, 0]);
});

test("a single time is edited on the Human's clock", () => {
  setZone("Asia/Tokyo");
  expect(cadenceOf(timingOf({ at: "2031-05-01T15:05:00.000Z" }))).toEqual({
    at: "2031-05-02T00:05",
    timeZone: "Asia/Tokyo",
  });
});
