import { expect, test } from "vitest";
import { cadenceOf, timingOf } from "./cadence";

test.each([
  { cron: "5 9 * * *", timeZone: "Asia/Tokyo" },
  { cron: "0 18 * * 0,1,5", timeZone: "UTC" },
  { cron: "*/5 9-17 * * *", timeZone: "UTC" },
  { everyMinutes: 0.5 },
  { everyMinutes: 2880 },
  { at: "2031-05-01T07:30:00.000Z" },
])("the editor's fields give back %o", (cadence) => {
  expect(cadenceOf(timingOf(cadence))).toEqual(cadence);
});

test("a range of weekdays may end in cron's other Sunday", () => {
  expect(timingOf({ cron: "0 9 * * 1,5-7" }).days).toEqual([1, 5, 6, 0]);
});
