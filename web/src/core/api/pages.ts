import { useInfiniteQuery } from "@tanstack/react-query";
import { call } from "./client";
import type { Args, Method, Value } from "./types";

/** A paged read, under the key that `refresh` knows. `next` gives the arguments that fetch the page after one. */
export function usePages<M extends Method>(
  method: M,
  args: Args<M>,
  next: (page: Value<M>) => Partial<Args<M>> | undefined,
  enabled = true,
) {
  return useInfiniteQuery({
    queryKey: [method, args, "pages"],
    queryFn: ({ pageParam }): Promise<Value<M>> => call(method, { ...args, ...(pageParam as object) }),
    initialPageParam: {} as Partial<Args<M>>,
    getNextPageParam: next,
    enabled,
  });
}
