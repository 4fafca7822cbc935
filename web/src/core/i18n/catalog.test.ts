import fc from "fast-check";
import { expect, test } from "vitest";
import { translator } from "./catalog";
import catalog from "./host.zh-CN.json";

const host = translator(catalog);
const slots = (text: string) => [...text.matchAll(/\{>?(\w+)\}/g)].map(([, name]) => name).sort();

test("a sentence that the catalog lacks stays in English, beside those that it has", () => {
  expect(host.sentences("There is no folder /tmp/a.b. Nobody wrote this. Try again.")).toBe(
    "文件夹 /tmp/a.b 不存在。Nobody wrote this. 请重试。",
  );
});

test("an approval is translated through its parts, and its command is not", () => {
  expect(host.summary("May I run this with no sandbox, in /srv?\nfetch a web page")).toBe(
    "请求批准：在 /srv 中运行此命令（不使用沙箱）\nfetch a web page",
  );
});

test("every entry is reached by its own English, and loses nothing that fills it", () => {
  const filler = fc.stringMatching(/^[a-z0-9/$&{}_-]{1,12}$/);
  fc.assert(
    fc.property(filler, (value) => {
      for (const [say, entries] of [
        [host.sentences, catalog.sentences],
        [host.phrase, catalog.phrases],
      ] as const) {
        for (const [english, chinese] of Object.entries(entries)) {
          const fill = (text: string) => text.replace(/\{>?(\w+)\}/g, (_, name) => `${name}${value}`);
          expect(slots(chinese)).toEqual(slots(english));
          expect(say(fill(english))).toBe(fill(chinese));
        }
      }
    }),
    { seed: 1, numRuns: 20 },
  );
});
