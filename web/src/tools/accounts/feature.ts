import { Mail } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("accounts/changed", () => Promise.all([refresh("accounts"), refresh("mailWatches"), refresh("mailSends")]));

const TITLE = defineText("Mail and calendar", "邮件和日历");

export const feature: Feature = {
  botSettings: [{ order: 51, tab: "connections", title: TITLE, Entry: lazy(() => import("./AccountsEntry")) }],
  settings: [
    {
      order: 51,
      id: "accounts",
      group: "tools",
      icon: Mail,
      title: TITLE,
      Content: lazy(() => import("./AccountsSection")),
    },
  ],
};
