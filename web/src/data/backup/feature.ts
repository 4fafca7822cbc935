import { DatabaseBackup } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("backup/changed", () => refresh("backupStatus"));
for (const change of [
  "grants/changed",
  "models/changed",
  "plans/changed",
  "mcp/changed",
  "accounts/changed",
  "web/changed",
  "webhook/changed",
  "schedules/changed",
  "goals/changed",
] as const) {
  on(change, () => refresh("botReadiness"));
}

export const feature: Feature = {
  settings: [
    {
      order: 80,
      id: "backup",
      group: "profile",
      icon: DatabaseBackup,
      title: defineText("Backup", "备份"),
      Content: lazy(() => import("./BackupSection")),
    },
  ],
};
