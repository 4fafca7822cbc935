import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("grants/changed", ({ slug }) => {
  refresh("grants", { slug });
  refresh("assignmentAccessGet", { slug });
});

export const feature: Feature = {
  botSettings: [
    { order: 40, tab: "access", title: defineText("Folders", "文件夹"), Entry: lazy(() => import("./GrantsEntry")) },
  ],
};
