import { useMutation } from "@tanstack/react-query";
import { call } from "../../core/api/client";
import type { Session } from "../../core/api/types";

/** Ends an Orchestrator's Turn, or an Assignment for good. A Subagent ends with its parent. */
export function useStop({ slug, sessionId, role, status, assignmentActivity }: Session) {
  const { mutate, isPending, error } = useMutation({
    mutationFn: () =>
      role === "orchestrator" ? call("turnStop", { slug }) : call("assignmentStop", { slug, sessionId }),
  });
  const running =
    role === "orchestrator"
      ? status.state !== "idle"
      : assignmentActivity === "working" || assignmentActivity === "waiting";
  return { running, stop: () => mutate(), isPending, error };
}
