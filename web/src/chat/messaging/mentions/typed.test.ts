import { expect, test } from "vitest";
import { withTyped } from "./typed";

const TARGETS = ["Ada", "Ada Lee", "小林", "Twin", "twin"].map((label, index) => ({ label, botSlug: `bot${index}` }));

test.each([
  ["😀 @ada, and @Ada again", ["@Ada"]],
  ["@Ada Lee and @Ada's", ["@Ada Lee", "@Ada"]],
  ["请＠小林看看，@Ada也看", ["@小林", "@Ada"]],
  ["@Adam @Ada-2 me@Ada a.io/@Ada `@Ada` ```\n@Ada\n``` @Twin", []],
])("%s mentions %j", (typed, names) => {
  const { body, mentions } = withTyped(typed, [], TARGETS);
  expect(mentions.map(({ start, end }) => body.slice(start, end))).toEqual(names);
});

test("a name that two have is ambiguous until one is picked", () => {
  const picked = [{ botSlug: "bot4", label: "twin", start: 0, end: 5 }];
  expect(withTyped("@twin go", [], TARGETS).ambiguous).toEqual(["Twin"]);
  expect(withTyped("@twin go", picked, TARGETS)).toEqual({ body: "@twin go", mentions: picked, ambiguous: [] });
});
