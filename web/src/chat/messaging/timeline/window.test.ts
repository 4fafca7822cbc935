import fc from "fast-check";
import { expect, test } from "vitest";
import type { Message } from "../../../core/api/types";
import {
  type Edge,
  extend,
  fromPage,
  hasNewer,
  hasOlder,
  type Loaded,
  type MessageWindow,
  nextRequest,
  type PageRequest,
  receive,
} from "./window";

const PAGE = 5;
const CAPACITY = 12;

const message = (revision: number): Message => ({
  id: `m${revision}`,
  revision,
  at: "",
  author: { kind: "human" },
  body: "",
});
const range = (from: number, to: number) =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, index) => from + index);
const revisions = (window: MessageWindow) => window.entries.map(({ revision }) => revision);

/** What a Host with `total` messages answers. */
function serve(total: number, { direction, cursor, around }: PageRequest): Loaded {
  const at = Number((cursor ?? around)?.slice(1));
  const start = { latest: total - PAGE + 1, older: at - PAGE, newer: at + 1, around: at - 2 }[direction ?? "latest"];
  const [from, to] = [Math.max(1, start), Math.min(total, start + PAGE - 1)];
  const entries = range(from, to).map(message);
  const [olderCursor, newerCursor] = entries.length ? [`c${from}`, `c${to}`] : [null, null];
  return { revision: total, page: { entries, olderCursor, newerCursor, hasOlder: from > 1, hasNewer: to < total } };
}

const step = fc.oneof(
  fc.record({ do: fc.constant("commit" as const), following: fc.boolean(), delivered: fc.boolean() }),
  fc.record({ do: fc.constantFrom("repeat" as const, "jump" as const, "answer" as const), pick: fc.nat() }),
  fc.record({ do: fc.constant("ask" as const), edge: fc.constantFrom<Edge>("older", "newer") }),
);

test("in any order of pages and live messages, the window is unbroken, bounded, and can reach both ends", () => {
  const property = fc.property(fc.nat(40), fc.array(step, { maxLength: 120, size: "max" }), (initial, steps) => {
    let total = initial;
    let window = fromPage(serve(total, {}));
    const inFlight: [Loaded, Edge][] = [];
    for (const next of steps) {
      if (next.do === "commit") {
        total++;
        if (next.delivered) window = receive(window, message(total), next.following, CAPACITY);
      } else if (next.do === "ask") {
        inFlight.push([serve(total, nextRequest(window, next.edge)), next.edge]);
      } else if (next.do === "answer") {
        for (const [page, edge] of inFlight.splice(next.pick % (inFlight.length || 1), 1))
          window = extend(window, page, edge, CAPACITY);
      } else if (total > 0) {
        const picked = message(1 + (next.pick % total));
        window =
          next.do === "repeat"
            ? receive(window, picked, true, CAPACITY)
            : fromPage(serve(total, { direction: "around", around: picked.id }), window.head);
      }
      const held = revisions(window);
      expect(held).toEqual(range(held[0] ?? 1, held.at(-1) ?? 0));
      expect(held.length).toBeLessThanOrEqual(CAPACITY);
    }

    const seen = new Set(revisions(window));
    for (const edge of ["newer", "older"] as const) {
      for (const _ of range(1, total)) {
        window = extend(window, serve(total, nextRequest(window, edge)), edge, CAPACITY);
        for (const revision of revisions(window)) seen.add(revision);
      }
      expect((edge === "newer" ? hasNewer : hasOlder)(window)).toBe(false);
    }
    expect(seen).toEqual(new Set(range(1, total)));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a live message is not spliced over a gap", () => {
  const window = receive(fromPage(serve(30, { direction: "around", around: "m10" })), message(31), true);
  expect(revisions(window)).toEqual(range(8, 12));
  expect(window.head).toBe(31);
});

test("a full window drops its oldest message only for a reader who is at the end", () => {
  const full = fromPage(serve(5, {}));
  expect(revisions(receive(full, message(6), true, 5))).toEqual(range(2, 6));
  expect(revisions(receive(full, message(6), false, 5))).toEqual(range(1, 5));
  expect(hasNewer(receive(full, message(6), false, 5))).toBe(true);
});
