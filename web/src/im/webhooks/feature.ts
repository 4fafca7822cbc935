import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("webhook/changed", ({ slug }) => refresh("webhook", { slug }));

export const feature: Feature = {
  botSettings: [
    {
      order: 95,
      tab: "connections",
      title: defineText("Webhook", "Webhook"),
      Entry: lazy(() => import("./WebhookEntry")),
    },
  ],
};
