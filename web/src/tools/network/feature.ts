import { LockKeyhole } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { SecretRequestCard } from "./SecretRequestCard";
import { ServersEntry } from "./ServersEntry";

on("network/changed", ({ slug }) =>
  Promise.all([refresh("sites", { slug }), refresh("secrets", { slug }), refresh("skills", { slug })]),
);
on("approval-rules/changed", ({ slug }) => refresh("sites", { slug }));
on("servers/changed", ({ slug }) => refresh("servers", { slug }));

export const feature: Feature = {
  cards: { "secret-request": SecretRequestCard },
  sidebar: [{ order: 44, Entry: ServersEntry }],
  botSettings: [
    { order: 50.1, tab: "access", title: defineText("Sites", "网站"), Entry: lazy(() => import("./SitesEntry")) },
    { order: 50.2, tab: "access", title: defineText("Secrets", "密钥"), Entry: lazy(() => import("./SecretsEntry")) },
  ],
  settings: [
    {
      order: 50.2,
      id: "secrets",
      group: "tools",
      icon: LockKeyhole,
      title: defineText("Secrets", "密钥"),
      Content: lazy(() => import("./SecretsSection")),
    },
  ],
};
