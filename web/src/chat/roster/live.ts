/** Keeps `channels` current while messages pour in, by reading only the Channels that they touched. */
import { call } from "../../core/api/client";
import { queryClient, queryFor, refresh } from "../../core/api/queries";
import type { Value } from "../../core/api/types";

/** However busy the Bots are, a window asks and redraws at most this often. */
const PAUSE_MS = 200;

const touched = new Set<string>();
let running = false;

export async function noteTouched(channelId: string): Promise<void> {
  touched.add(channelId);
  if (running) return;
  running = true;
  while (touched.size > 0) {
    const channelIds = [...touched];
    touched.clear();
    await patch(channelIds).catch(() => refresh("channels"));
    await new Promise((resolve) => setTimeout(resolve, PAUSE_MS));
  }
  running = false;
}

async function patch(channelIds: string[]): Promise<void> {
  const { queryKey } = queryFor("channels", {});
  const state = () => queryClient.getQueryState<Value<"channels">>(queryKey);
  const before = state();
  const fresh = new Map((await call("channels", { channelIds })).channels.map((channel) => [channel.id, channel]));
  // If the whole list was being read meanwhile, nobody knows which answer is the newer.
  if (state() !== before || before?.fetchStatus === "fetching") {
    for (const id of channelIds) touched.add(id);
  } else if (before?.data) {
    queryClient.setQueryData(queryKey, { channels: before.data.channels.map((old) => fresh.get(old.id) ?? old) });
  }
}
