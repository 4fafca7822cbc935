import { replaceEqualDeep } from "@tanstack/react-query";
import { useSyncExternalStore } from "react";
import { on } from "../../core/api/stream";
import type { Bot, BotActivity, BotState, Events } from "../../core/api/types";
import { createStore } from "../../core/ui/store";

interface Snapshot {
  /** The Bots that are not idle, by slug. */
  busy: Map<string, BotActivity>;
  attention: Map<string, Events["activity/snapshot"]["attention"][string]>;
}

/** Undefined until the first one. Each is whole and they come in order, so the latest is the truth. */
export const snapshot = createStore<Snapshot | undefined>(undefined);

on("activity/snapshot", ({ bots, attention }) => {
  const before = snapshot.get()?.busy;
  // A Bot that has not changed keeps its object, so that only the others are drawn again.
  const busy = new Map(bots.map((bot) => [bot.slug, replaceEqualDeep(before?.get(bot.slug), bot)]));
  snapshot.set({ busy, attention: new Map(Object.entries(attention)) });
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

export type Presence = BotState | "paused";

/** What a Bot's avatar and status line show. A paused Bot shows its work until that ends. */
export function usePresence(bot: Bot): Presence {
  return useSnapshot((latest): Presence => {
    const state = latest ? (latest.busy.get(bot.slug)?.state ?? "idle") : bot.aggregateState;
    const needs = latest?.attention.get(bot.slug);
    if (state !== "idle") return state;
    if (bot.standing !== "active") return "paused";
    return needs ? (needs.repair || needs.blocked ? "blocked" : "waiting") : "idle";
  });
}
