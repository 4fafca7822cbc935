import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";

on("folder-changes/changed", ({ slug }) =>
  Promise.all([refresh("folderChanges", { slug }), refresh("folderChangeFiles")]),
);

export const feature: Feature = {};
