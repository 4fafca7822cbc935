import { SlidersHorizontal } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

const PlanEntry = lazy(() => import("./PlanEntry"));
const Presets = lazy(() => import("./Presets"));

on("plans/changed", () => Promise.all([refresh("modelPresets"), refresh("modelPlan")]));
// A key that is added or removed fixes or breaks a plan.
on("models/changed", () => refresh("modelPlan"));

export const feature: Feature = {
  botSettings: [{ order: 62, tab: "general", title: defineText("Model Plan", "模型方案"), Entry: PlanEntry }],
  settings: [
    {
      order: 12,
      id: "presets",
      group: "models",
      icon: SlidersHorizontal,
      title: defineText("Model Presets", "模型预设"),
      Content: Presets,
    },
  ],
};
