import { replaceEqualDeep } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { on } from "../../core/api/stream";
import type { Bot, BotActivity, BotState, Events } from "../../core/api/types";
import { createStore } from "../../core/ui/store";

interface Snapshot {
  /** The Bots that are not idle, by slug. */
  busy: Map<string, BotActivity>;
  attention: Map<string, Events["activity/snapshot"]["attention"][string]>;
  heldUp: Map<string, Events["activity/snapshot"]["heldUp"][string]>;
}

/** Undefined until the first one. Each is whole and they come in order, so the latest is the truth. */
export const snapshot = createStore<Snapshot | undefined>(undefined);

on("activity/snapshot", ({ bots, attention, heldUp }) => {
  const before = snapshot.get()?.busy;
  // A Bot that has not changed keeps its object, so that only the others are drawn again.
  const busy = new Map(bots.map((bot) => [bot.slug, replaceEqualDeep(before?.get(bot.slug), bot)]));
  snapshot.set({ busy, attention: new Map(Object.entries(attention)), heldUp: new Map(Object.entries(heldUp)) });
});

function useSnapshot<T>(select: (latest: Snapshot | undefined) => T): T {
  return useSyncExternalStore(snapshot.subscribe, () => select(snapshot.get()));
}

export function useActivity(slug: string): BotActivity | undefined {
  return useSnapshot((latest) => latest?.busy.get(slug));
}

/** How many actions of a Bot's wait for the Human. An Orchestrator sleeps meanwhile, so its state does not tell. */
export function useDecisionCount(slug: string): number {
  return useSnapshot((latest) => Object.values(latest?.attention.get(slug) ?? {}).reduce((sum, n) => sum + n, 0));
}

/** The failure row of the Turn that Retry would run again. */
export function useFailureRow(slug: string) {
  return {
    messageId: useSnapshot((latest) => latest?.heldUp.get(slug)?.failureId),
    channelId: useSnapshot((latest) => latest?.heldUp.get(slug)?.channelId),
  };
}

export type Presence = BotState | "paused";

/** What a Bot's avatar and status line show. A paused Bot shows its work until that ends. */
export function usePresence(bot: Bot): Presence {
  return useSnapshot((latest): Presence => {
    const state = latest ? (latest.busy.get(bot.slug)?.state ?? "idle") : bot.aggregateState;
    if (state !== "idle") return state;
    if (bot.standing !== "active") return "paused";
    return latest?.heldUp.get(bot.slug)?.state ?? "idle";
  });
}
