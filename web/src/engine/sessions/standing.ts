import {
  Archive,
  CircleAlert,
  CircleCheck,
  CircleDashed,
  CircleQuestionMark,
  CircleStop,
  Hand,
  Hourglass,
  LoaderCircle,
  Moon,
  Pause,
} from "lucide-react";
import type { Session } from "../../core/api/types";

export const LOOKS = {
  working: [LoaderCircle, "info"],
  compacting: [LoaderCircle, "info"],
  retrying: [LoaderCircle, "warning"],
  stopping: [LoaderCircle, "plain"],
  stopped: [CircleStop, "plain"],
  asking: [Hand, "warning"],
  waiting: [Hourglass, "plain"],
  paused: [Pause, "plain"],
  asleep: [Moon, "plain"],
  ended: [CircleStop, "plain"],
  archived: [Archive, "plain"],
  idle: [CircleDashed, "plain"],
  error: [CircleAlert, "danger"],
  progress: [CircleDashed, "plain"],
  completed: [CircleCheck, "good"],
  blocked: [CircleAlert, "warning"],
  "waiting-human": [CircleQuestionMark, "warning"],
  failed: [CircleAlert, "danger"],
} as const;

/** The one word that a Session is shown with. */
export function standingOf(session: Session): keyof typeof LOOKS {
  const { role, status, assignmentActivity, latestReport, failure } = session;
  if (session.archived) return "archived";
  if (session.paused) return "paused";
  // For an Assignment at rest, its last report says more than "idle" does.
  if (assignmentActivity === "idle") return latestReport?.state ?? "idle";
  if (assignmentActivity && assignmentActivity !== "working") return assignmentActivity;
  if (status.code === "compacting" || status.code === "retrying") return status.code;
  if (status.state === "waiting") return "asking";
  if (status.state === "blocked") return "blocked";
  if (status.state !== "idle" || assignmentActivity) return "working";
  return failure ? "error" : role === "orchestrator" ? "asleep" : "ended";
}
