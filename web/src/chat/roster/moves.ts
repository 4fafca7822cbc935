/** Changes to the arrangement. They run one at a time, so each key press builds on the one before it. */

import { attempt } from "../../app/layout/popups";
import { call } from "../../core/api/client";
import { queryClient, queryFor, refresh } from "../../core/api/queries";
import type { Args, Method, Value } from "../../core/api/types";
import { language } from "../../core/i18n/language";
import { createStore } from "../../core/ui/store";
import { type Arranged, type Arrangement, arrange, changeFor, type Drop, membersOf } from "./arrange";
import { entriesOf } from "./entries";
import { text } from "./text";

/** Tells a screen reader where a step took an item. */
export const announcement = createStore("");

let queue = Promise.resolve();

function inTurn(change: () => Promise<void>): Promise<void> {
  queue = queue.then(() => attempt(change));
  return queue;
}

function current(): Arranged {
  const cached = <M extends Method>(method: M) => queryClient.getQueryData([method, {}]) as Value<M>;
  return arrange(entriesOf(cached("list").bots, cached("channels").channels), cached("rosterGet"));
}

async function show(arrangement: Arrangement): Promise<void> {
  const { queryKey } = queryFor("rosterGet", {});
  // A read under way may be older than this answer, or newer.
  await queryClient.cancelQueries({ queryKey });
  queryClient.setQueryData(queryKey, arrangement);
  void refresh("rosterGet");
}

async function place(ids: string[], drop: Drop): Promise<void> {
  const change = changeFor(current(), ids, drop);
  if (change) await show(await call(change.method, change.args));
}

export const batch = (args: Args<"rosterBatch">) => inTurn(async () => show(await call("rosterBatch", args)));
export const sort = (args: Args<"rosterSort">) => inTurn(async () => show(await call("rosterSort", args)));
export const moveTo = (ids: string[], drop: Drop) => inTurn(() => place(ids, drop));

/** Swaps a Channel or a section with its neighbour in `scope`. */
export function step(id: string, scope: string, by: number): Promise<void> {
  return inTurn(async () => {
    const members = membersOf(current(), scope);
    const to = members.indexOf(id) + by;
    if (!members.includes(id) || !members[to]) return;
    await place([id], { scope, beside: members[to], after: by > 0 });
    announcement.set(text[language.get()].movedTo(to + 1, members.length));
  });
}
