import { useQuery } from "@tanstack/react-query";
import { Refused } from "../../core/api/client";
import { queryFor } from "../../core/api/queries";
import type { Channel } from "../../core/api/types";

/** Any Channel: from the roster's list, or read by itself if the roster does not have it. */
export function useChannel(channelId?: string | null): { channel?: Channel; error: Error | null } {
  const listed = useQuery({
    ...queryFor("channels", {}),
    select: ({ channels }) => channels.find(({ id }) => id === channelId) ?? null,
  }).data;
  const { data, error } = useQuery({
    ...queryFor("channelGet", { channelId: channelId ?? "" }),
    enabled: !!channelId && listed === null,
  });
  return { channel: listed ?? (error instanceof Refused ? undefined : data?.channel), error };
}
