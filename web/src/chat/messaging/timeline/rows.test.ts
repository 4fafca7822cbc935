import fc from "fast-check";
import { expect, test } from "vitest";
import type { Author, Message } from "../../../core/api/types";
import { toRows } from "./rows";

const NOW = "2026-03-01T12:00:00Z";
const windowOf = (entries: Message[], head = entries.at(-1)?.revision ?? 0) => ({ entries, head, cursors: {} });
const hello: Message = { id: "a", revision: 1, at: NOW, author: { kind: "human" }, body: "hello" };

test("loading older messages changes no row that was already drawn", () => {
  const post = fc.record({
    author: fc.constantFrom<Author>({ kind: "human" }, { kind: "bot", slug: "ada" }),
    minutesLater: fc.constantFrom(0, 1, 10, 2000),
  });
  const property = fc.property(fc.array(post, { minLength: 2 }), fc.nat(), (posts, cut) => {
    let time = Date.parse(NOW);
    const all = posts.map(({ author, minutesLater }, index) => {
      time += minutesLater * 60_000;
      return { id: `m${index}`, revision: index + 1, at: new Date(time).toISOString(), author, body: "" };
    });
    const before = toRows(windowOf(all.slice(cut % all.length)), [], [], NOW);
    expect(toRows(windowOf(all), [], [], NOW).slice(-before.length)).toEqual(before);
  });
  fc.assert(property, { seed: 1 });
});

test("a message shows once while both its echo and its committed form are held", () => {
  const rows = toRows(windowOf([hello]), [hello], [], NOW);
  expect(rows.filter((row) => row.kind === "message").map((row) => row.status)).toEqual(["committed"]);
});

test("echoes and drafts are not drawn after a gap", () => {
  const draft = { channelId: "c", draftId: "d", botSlug: "ada", body: "hi" };
  const rows = toRows(windowOf([hello], 9), [{ ...hello, id: "b" }], [draft], NOW);
  expect(rows.map((row) => row.key)).toEqual(["beginning", "message:a"]);
});
