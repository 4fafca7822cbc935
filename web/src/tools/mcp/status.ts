import type { Value } from "../../core/api/types";
import type { text } from "./text";

export type Server = Value<"mcpServers">["servers"][number];

export function statusOf({ problem, tools }: Server, t: (typeof text)["en"]): { tone: string; label: string } {
  if (problem) return { tone: "danger", label: t.unavailable };
  return tools ? { tone: "good", label: t.tools(tools.length) } : { tone: "plain", label: t.untested };
}
