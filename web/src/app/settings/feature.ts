import { Palette } from "lucide-react";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import type { Feature } from "../layout/features";

export const feature: Feature = {
  settings: [
    {
      order: 90,
      id: "appearance",
      group: "you",
      icon: Palette,
      title: defineText("Appearance", "外观"),
      Content: lazy(() => import("./AppearanceSection")),
    },
  ],
};
