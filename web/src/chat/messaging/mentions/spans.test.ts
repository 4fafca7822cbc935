import fc from "fast-check";
import { expect, test } from "vitest";
import { afterEdit, split, triggerAt } from "./spans";

const BODY = "😀 @A@A hi @A";
const MENTIONS = [3, 5, 11].map((start, index) => ({ botSlug: `bot${index}`, label: "A", start, end: start + 2 }));

test("an edit keeps each mention that it did not touch, and never moves one onto other text", () => {
  const place = fc.nat(BODY.length);
  const typed = fc.string({ unit: fc.constantFrom("@", "A", " ", "😀"), maxLength: 4 });
  fc.assert(
    fc.property(place, place, typed, (a, b, inserted) => {
      const [from, to] = [Math.min(a, b), Math.max(a, b)];
      const after = BODY.slice(0, from) + inserted + BODY.slice(to);
      const kept = afterEdit(MENTIONS, BODY, after, from + inserted.length);
      for (const { start, end } of kept) expect(after.slice(start, end)).toBe("@A");
      const untouched = MENTIONS.filter(({ start, end }) => end <= from || start >= to);
      expect(kept.map(({ botSlug }) => botSlug)).toEqual(
        expect.arrayContaining(untouched.map(({ botSlug }) => botSlug)),
      );
      expect(
        split(after, kept)
          .map(({ text }) => text)
          .join(""),
      ).toBe(after);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test("of two Bots with one name, the one that was deleted goes", () => {
  expect(afterEdit(MENTIONS, BODY, "😀 @A hi @A", 3).map(({ botSlug }) => botSlug)).toEqual(["bot1", "bot2"]);
  expect(afterEdit(MENTIONS, BODY, "😀 @A hi @A", 5).map(({ botSlug }) => botSlug)).toEqual(["bot0", "bot2"]);
});

test("what opens the picker", () => {
  const at = (body: string) => triggerAt(body, body.length, []);
  expect(at("请问＠小")).toEqual({ sign: "@", start: 2, sought: "小" });
  expect(at("see #Launch t")).toEqual({ sign: "#", start: 4, sought: "launch t" });
  for (const body of ["me@example", "example.com/@me", "meet @ noon", "@A\nnext"]) expect(at(body)).toBeUndefined();
  expect(triggerAt(BODY, 8, MENTIONS)).toBeUndefined();
});
