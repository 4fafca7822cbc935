import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";

on("folder-changes/changed", ({ slug }) => refresh("folderChanges", { slug }));

export const feature: Feature = {};
