import fc from "fast-check";
import { expect, test } from "vitest";
import { translate } from "./catalog";
import { catalog } from "./chinese";

const NO_FOLDER = "There is no folder {typed}.";

test("sentences inside a sentence are translated, and one that the catalog lacks stays in English", () => {
  const first = { id: NO_FOLDER, params: { typed: "/tmp/a" } };
  const second = { id: "Nobody wrote {what!r} here.", params: { what: "'this'" } };
  expect(translate(catalog, { id: "{first} {second}", params: { first, second } })).toBe(
    "文件夹 /tmp/a 不存在。Nobody wrote 'this' here.",
  );
});

test("a person's text is carried over untouched, whatever it looks like", () => {
  const text = fc.oneof(fc.string(), fc.constantFrom("{path}", "$&", "Memory", "。"));
  fc.assert(
    fc.property(text, (path) => {
      expect(translate(catalog, { id: NO_FOLDER, params: { typed: path } })).toBe(`文件夹 ${path} 不存在。`);
    }),
    { seed: 1 },
  );
});
