import type { Value } from "../../core/api/types";

export type BotPlan = Value<"modelPlan">;
export type Plan = NonNullable<BotPlan["plan"]>;
export type Route = Plan["orchestrator"];
export type Allowed = NonNullable<Plan["assignments"]>[number];
export type Preset = Value<"modelPresets">["presets"][number];

export const nameOf = (route: Route) => `${route.provider}:${route.model}${route.effort ? ` · ${route.effort}` : ""}`;
