import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { GoalsEntry } from "./GoalsEntry";

for (const name of ["goals/changed", "assignments/changed"] as const)
  on(name, ({ slug }) => refresh("goals", { slug }));

export const feature: Feature = { sidebar: [{ order: 25, Entry: GoalsEntry }] };
