import { useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";

/** Nothing tells the Host when a worker comes or goes, so they are asked again each time they are shown. */
export function useWorkers() {
  return useQuery({ ...queryFor("workers", {}), staleTime: 0 });
}
