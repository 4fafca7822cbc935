import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { GrantsEntry } from "./GrantsEntry";

on("grants/changed", ({ slug }) => {
  refresh("grants", { slug });
  refresh("assignmentAccessGet", { slug });
});

export const feature: Feature = { sidebar: [{ order: 40, Entry: GrantsEntry }] };
