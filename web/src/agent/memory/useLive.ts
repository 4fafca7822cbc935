import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import type { Args, Method } from "../../core/api/types";

/** Reads afresh each time it is shown, since not every Host can watch its files. A longer `limit` keeps the list up. */
export function useLive<M extends Method>(method: M, args: Args<M>) {
  return useQuery({ ...queryFor(method, args), gcTime: 0, placeholderData: keepPreviousData });
}
