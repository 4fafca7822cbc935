import fc from "fast-check";
import { expect, test } from "vitest";
import { layOut } from "./lanes";

test("following a line down from any commit ends at that parent", () => {
  const gaps = fc.array(fc.uniqueArray(fc.integer({ min: 1, max: 6 }), { maxLength: 3 }), { maxLength: 30 });
  const property = fc.property(gaps, (all) => {
    const commits = all.map((each, at) => ({
      id: `${at}`,
      parents: each.filter((gap) => at + gap < all.length).map((gap) => `${at + gap}`),
    }));
    const rows = layOut(commits);
    rows.forEach((row, at) => {
      const ends = row.leaving.map((lane) => rows.findIndex((below, i) => i > at && !below.passing.includes(lane)));
      expect(ends.map(String)).toEqual(commits[at]?.parents);
      expect(ends.every((end, i) => rows[end]?.entering.includes(row.leaving[i] ?? -1))).toBe(true);
      expect(row.passing).not.toContain(row.lane);
    });
  });
  fc.assert(property, { seed: 1 });
});
