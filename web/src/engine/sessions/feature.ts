import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { SessionsEntry } from "./SessionsEntry";

function refreshSessions({ slug }: { slug: string }): void {
  void refresh("sessions", { slug });
  // Whichever is open, as the change may be to one of its Subagents.
  void refresh("sessionDetail");
}

on("assignments/changed", refreshSessions);
on("decisions/changed", refreshSessions);
on("goals/changed", refreshSessions);
on("session/changed", refreshSessions);
on("session/changed", ({ sessionId }) => refresh("sessionEvents", { sessionId }));

export const feature: Feature = { sidebar: [{ order: 20, Entry: SessionsEntry }] };
