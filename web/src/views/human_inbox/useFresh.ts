import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import type { Args, Method } from "../../core/api/types";

/** A read that nothing keeps current while its page is closed, and so is not kept. */
export function useFresh<M extends Method>(method: M, args: Args<M>) {
  return useQuery({ ...queryFor(method, args), gcTime: 0, placeholderData: keepPreviousData });
}
