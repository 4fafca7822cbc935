import { useMutation, useQuery } from "@tanstack/react-query";
import type { RefObject } from "react";
import { call } from "../../../core/api/client";
import { queryClient } from "../../../core/api/queries";
import type { Value } from "../../../core/api/types";

type Page = Value<"sessionEvents">;
export type Entry = Page["entries"][number];

/** While the reader follows the end, the page lets go of all but this many entries. */
const MOST_FOLLOWED = 200;

/** The end of a Session's log, kept current. Each refresh reads on from the last entry, the only one that can change. */
export function useTrajectory(sessionId: string, following: RefObject<boolean>) {
  const queryKey = ["sessionEvents", { sessionId }];
  const held = () => queryClient.getQueryData<Page>(queryKey);

  async function readOn(): Promise<Page> {
    const start = held()?.entries.at(-1)?.seq;
    if (start === undefined) return call("sessionEvents", { sessionId });
    const newer = await call("sessionEvents", { sessionId, start, limit: MOST_FOLLOWED });
    const before = held();
    // After a long gap, starting afresh at the end is quicker than catching up.
    if (newer.hasNewer || !before) return call("sessionEvents", { sessionId });
    const all = [...before.entries.filter(({ seq }) => seq < start), ...newer.entries];
    const entries = following.current ? all.slice(-MOST_FOLLOWED) : all;
    return { entries, hasOlder: before.hasOlder || entries.length < all.length, hasNewer: false };
  }

  async function readOlder(): Promise<void> {
    const before = held()?.entries[0]?.seq;
    const older = await call("sessionEvents", { sessionId, before });
    const now = held();
    if (!now || now.entries[0]?.seq !== before) return;
    queryClient.setQueryData<Page>(queryKey, {
      ...now,
      entries: [...older.entries, ...now.entries],
      hasOlder: older.hasOlder,
    });
  }

  const log = useQuery({ queryKey, queryFn: readOn, gcTime: 0, structuralSharing: false });
  return { log, older: useMutation({ mutationFn: readOlder }) };
}
