import { MessagesSquare } from "lucide-react";
import type { Feature } from "../app/layout/features";
import { refresh } from "../core/api/queries";
import { on } from "../core/api/stream";
import { defineText } from "../core/i18n/language";
import { lazy } from "../core/ui/lazy";
import { DeliveryFooter, SourceButton } from "./messages";

on("im/changed", ({ slug }) => {
  refresh("imOverview", { slug });
  refresh("imSends", { slug });
  for (const method of ["imBridges", "imSend", "imMessage"] as const) refresh(method);
});

export const feature: Feature = {
  botSettings: [
    {
      order: 45,
      tab: "connections",
      title: defineText("Chat apps", "聊天应用"),
      Entry: lazy(() => import("./ChatAppsEntry")),
    },
  ],
  groupSidebar: [{ order: 45, Entry: lazy(() => import("./BridgesEntry")) }],
  settings: [
    {
      order: 45,
      id: "chat-apps",
      group: "tools",
      icon: MessagesSquare,
      title: defineText("Chat apps", "聊天应用"),
      Content: lazy(() => import("./DefaultsSection")),
    },
  ],
  messageFooters: [DeliveryFooter],
  messageActions: [SourceButton],
};
