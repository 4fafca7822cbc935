import { useRead } from "../../core/api/queries";

/** Where others reach the Host, which need not be where this browser does. */
export const usePublicOrigin = (): string => useRead("hostStatus", {}).data?.publicUrl ?? location.origin;
