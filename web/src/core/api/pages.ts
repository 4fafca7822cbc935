import { infiniteQueryOptions, useInfiniteQuery } from "@tanstack/react-query";
import { call } from "./client";
import type { Args, Method, Value } from "./types";

/** Gives the arguments that fetch the page after one. */
type Next<M extends Method> = (page: Value<M>) => Partial<Args<M>> | undefined;

export function pagesFor<M extends Method>(method: M, args: Args<M>, next: Next<M>) {
  return infiniteQueryOptions({
    queryKey: [method, args, "pages"],
    queryFn: ({ pageParam }): Promise<Value<M>> => call(method, { ...args, ...(pageParam as object) }),
    initialPageParam: {} as Partial<Args<M>>,
    getNextPageParam: next,
  });
}

/** A paged read, under the key that `refresh` knows. */
export function usePages<M extends Method>(method: M, args: Args<M>, next: Next<M>, enabled = true) {
  return useInfiniteQuery({ ...pagesFor(method, args, next), enabled });
}
