import { Monitor } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { withAccess } from "../gui/withAccess";

on("hands/changed", ({ hand }) => hand === "computer" && refresh("computerStatus"));

const TITLE = defineText("Computer", "电脑");

export const feature: Feature = {
  sidebar: [
    {
      order: 35.6,
      Entry: withAccess(
        "computer",
        TITLE,
        lazy(() => import("./ComputerEntry")),
      ),
    },
  ],
  botSettings: [{ order: 50.6, tab: "tools", title: TITLE, Entry: lazy(() => import("./ComputerAccess")) }],
  settings: [
    {
      order: 50.6,
      id: "computer",
      group: "tools",
      icon: Monitor,
      title: TITLE,
      Content: lazy(() => import("./ComputerSection")),
    },
  ],
};
