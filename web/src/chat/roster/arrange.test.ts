import { expect, test } from "vitest";
import { type Arrangement, arrange, changeFor, LOOSE, membersOf, PINNED } from "./arrange";

// The later in the alphabet, the more recently active.
const entries = [..."abcdefg"].map((id, day) => ({ id, name: id, activeAt: `2030-01-0${day + 1}` }));

const roster = (change: Partial<Arrangement> = {}) =>
  arrange(entries, {
    pins: ["a", "b"],
    hidden: ["b"],
    sections: [
      { id: "one", name: "One", channelIds: ["a", "c", "d"] },
      { id: "two", name: "Two", channelIds: [] },
    ],
    topOrder: ["e", "one", "b", "f", "two"],
    sortMode: "recent",
    sortModes: {},
    ...change,
  });

test("each entry is shown once, even one that the arrangement does not have yet", () => {
  expect(roster().shown.map(({ id }) => id)).toEqual([..."adcgfe"]);
  expect(membersOf(roster({ sortMode: "name" }), LOOSE)).toEqual(["one", "two", "e", "f", "g"]);
  expect(membersOf(roster({ sortMode: "manual" }), LOOSE)).toEqual(["g", "e", "one", "f", "two"]);
});

test("reordering a sorted scope fixes its order, and dropping a newcomer into it does not", () => {
  const drop = { scope: "one", beside: "c", after: true };
  expect(changeFor(roster(), ["d"], drop)?.args).toMatchObject({ sectionId: "one", order: ["c", "d"] });
  expect(changeFor(roster(), ["e"], drop)?.args).toMatchObject({ sectionId: "one", order: undefined });
  expect(changeFor(roster({ sortMode: "manual" }), ["e", "a"], drop)?.args.order).toEqual(["c", "e", "a", "d"]);
  expect(changeFor(roster(), ["c"], drop)).toBeUndefined();
  expect(changeFor(roster(), ["c"], { scope: PINNED, after: true })?.args).toMatchObject({ action: "pin" });
});

test("moving a section leaves the loose rows sorted, unless it goes among them", () => {
  const after = (beside: string) => changeFor(roster(), ["one"], { scope: LOOSE, beside, after: true });
  expect(after("two")).toEqual({ method: "sectionReorder", args: { order: ["two", "one"] } });
  expect(after("g")).toEqual({ method: "topReorder", args: { order: ["two", "g", "one", "f", "e"] } });
});
