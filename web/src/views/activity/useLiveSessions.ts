import { useQuery } from "@tanstack/react-query";
import { queryFor } from "../../core/api/queries";
import type { Session } from "../../core/api/types";

/** A Bot's Sessions that are not idle. They have the titles and messages that the snapshot leaves out. */
export function useLiveSessions(slug: string, enabled: boolean): Session[] {
  const { data } = useQuery({ ...queryFor("sessions", { slug, range: "current" }), enabled });
  return (enabled && data?.sessions.filter(({ status }) => status.state !== "idle")) || [];
}

/** What goes with the `code` of the Orchestrator's status. */
export function useTurnMessage(slug: string, code?: string | null): string | undefined {
  const status = useLiveSessions(slug, Boolean(code)).find(({ role }) => role === "orchestrator")?.status;
  return (status?.code === code && status?.message) || undefined;
}
