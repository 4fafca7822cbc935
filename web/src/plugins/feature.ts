import { Puzzle } from "lucide-react";
import type { Feature } from "../app/layout/features";
import { defineText } from "../core/i18n/language";
import { lazy } from "../core/ui/lazy";

const PluginsSection = lazy(() => import("./PluginsSection"));

export const feature: Feature = {
  settings: [
    {
      order: 54,
      id: "plugins",
      group: "tools",
      icon: Puzzle,
      title: defineText("Plugins", "插件"),
      Content: PluginsSection,
    },
  ],
};
