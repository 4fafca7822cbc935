import { Layers } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("assignments/changed", () => refresh("assignmentLimit"));

export const feature: Feature = {
  settings: [
    {
      order: 60,
      id: "assignments",
      group: "work",
      icon: Layers,
      title: defineText("Assignments", "任务"),
      Content: lazy(() => import("./LimitSection")),
    },
  ],
};
