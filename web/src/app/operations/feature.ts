import { Server } from "lucide-react";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import type { Feature } from "../layout/features";
import { reloadAfterUpgrades } from "./upgrades";

reloadAfterUpgrades();

export const feature: Feature = {
  settings: [
    {
      order: 95,
      id: "host",
      group: "profile",
      icon: Server,
      title: defineText("Host", "Host"),
      Content: lazy(() => import("./HostSection")),
    },
  ],
};
