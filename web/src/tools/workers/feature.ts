import { Network } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

const WorkersSection = lazy(() => import("./WorkersSection"));

on("workers/changed", () => Promise.all([refresh("workerSettings"), refresh("workers")]));
on("assignments/changed", () => refresh("workers"));

export const feature: Feature = {
  settings: [
    {
      order: 62,
      id: "workers",
      group: "work",
      icon: Network,
      title: defineText("Workers", "工作机"),
      Content: WorkersSection,
    },
  ],
};
