import { MutationCache, type Query, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { useRef } from "react";
import { call } from "./client";
import type { Args, Method, Value } from "./types";

/** Each is about what was sent, unlike a read's error, which holds for as long as it is shown. */
export const writeErrors = new WeakSet<Error>();

export const queryClient = new QueryClient({
  mutationCache: new MutationCache({ onError: (error) => void writeErrors.add(error) }),
  defaultOptions: {
    // The stream says when an answer is stale. A Host on this machine is reachable with the network down.
    queries: { staleTime: Number.POSITIVE_INFINITY, retry: false, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

export function queryFor<M extends Method>(method: M, args: Args<M>) {
  return { queryKey: [method, args], queryFn: (): Promise<Value<M>> => call(method, args) };
}

/** A read, cached until `refresh` is called for it. */
export function useRead<M extends Method>(method: M, args: Args<M>) {
  return useQuery(queryFor(method, args));
}

/** A write, with its pending and error state. */
export function useWrite<M extends Method>(method: M) {
  return useMutation({ mutationFn: (args: Args<M>): Promise<Value<M>> => call(method, args) });
}

/** A write that waits for someone else's server. `cancel` aborts the calls that were given its signal. */
export function useCancellable<Given, Result>(run: (given: Given, signal: AbortSignal) => Promise<Result>) {
  const abort = useRef<AbortController>(undefined);
  const write = useMutation({
    mutationFn(given: Given) {
      abort.current = new AbortController();
      return run(given, abort.current.signal);
    },
  });
  function cancel() {
    abort.current?.abort();
    write.reset();
  }
  return { ...write, cancel };
}

const reading = new Map<string, Promise<void>>();
const waiting = new Map<string, Promise<void>>();

/**
 * Reads a method's cached answers again. A read already under way may predate the change, so one more follows it;
 * however many changes come meanwhile, they share that one.
 */
export function refresh<M extends Method>(method: M, args?: Args<M>): Promise<void> {
  const queryKey = args ? [method, args] : [method];
  const id = JSON.stringify(queryKey);
  const current = reading.get(id);
  if (current) {
    const next = waiting.get(id) ?? current.then(() => (waiting.delete(id) ? refresh(method, args) : undefined));
    waiting.set(id, next);
    return next;
  }
  const read = queryClient
    // Invalidation alone would settle for a first load that began before the change.
    .cancelQueries({ queryKey })
    .then(() => queryClient.invalidateQueries({ queryKey }))
    .finally(() => reading.delete(id));
  reading.set(id, read);
  return read;
}

export async function refreshAllBut(kept: Method[]): Promise<void> {
  const predicate = ({ queryKey }: Query) => !kept.some((method) => method === queryKey[0]);
  await queryClient.cancelQueries({ predicate });
  await queryClient.invalidateQueries({ predicate });
}

export const refreshAll = () => refreshAllBut([]);
