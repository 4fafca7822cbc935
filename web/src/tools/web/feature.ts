import { Globe } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("web/changed", () => Promise.all([refresh("webSettings"), refresh("webAccess")]));

const TITLE = defineText("Web", "网络");

export const feature: Feature = {
  botSettings: [{ order: 50, tab: "access", title: TITLE, Entry: lazy(() => import("./WebEntry")) }],
  settings: [
    {
      order: 50,
      id: "web",
      group: "tools",
      icon: Globe,
      title: TITLE,
      Content: lazy(() => import("./WebSection")),
    },
  ],
};
