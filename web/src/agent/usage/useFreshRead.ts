import { useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import type { Args } from "../../core/api/types";

/** No event says that a new day has begun, so usage is read whenever it comes into view. */
export function useFreshRead<M extends "profileUsage" | "spendCap">(method: M, args: Args<M>) {
  return useQuery({ ...queryFor(method, args), gcTime: 0, refetchOnMount: "always" });
}
