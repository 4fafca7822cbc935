import { AppWindow } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { withAccess } from "../gui/withAccess";

on(
  "hands/changed",
  ({ hand }) => hand === "browser" && Promise.all([refresh("browserStatus"), refresh("browserSettings")]),
);

const TITLE = defineText("Browser", "浏览器");

export const feature: Feature = {
  sidebar: [
    {
      order: 35.5,
      Entry: withAccess(
        "browser",
        TITLE,
        lazy(() => import("./BrowserEntry")),
      ),
    },
  ],
  botSettings: [{ order: 50.5, tab: "tools", title: TITLE, Entry: lazy(() => import("./BrowserAccess")) }],
  settings: [
    {
      order: 50.5,
      id: "browser",
      group: "tools",
      icon: AppWindow,
      title: TITLE,
      Content: lazy(() => import("./BrowserSection")),
    },
  ],
};
