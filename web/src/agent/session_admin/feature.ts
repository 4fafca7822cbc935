import { ListTree } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

export const feature: Feature = {
  sessionActions: [lazy(() => import("./SessionActions"))],
  settings: [
    {
      order: 70,
      id: "session-tools",
      group: "work",
      icon: ListTree,
      title: defineText("Sessions", "会话"),
      Content: lazy(() => import("./PoliciesSection")),
    },
  ],
};
