import { ScanSearch } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { SearchButton, SearchOverlay } from "./SearchOverlay";

on("recall/status", () => refresh("recallStatus"));

export const feature: Feature = {
  overlays: [SearchOverlay],
  rosterActions: [SearchButton],
  settings: [
    {
      order: 18,
      id: "recall",
      group: "models",
      icon: ScanSearch,
      title: defineText("Recall", "回忆"),
      Content: lazy(() => import("./RecallSection")),
    },
  ],
};
