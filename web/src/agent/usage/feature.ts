import { Wallet } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

const UsageEntry = lazy(() => import("./UsageEntry"));

// Only the sidebar's figures. Open charts hold still until the Human refreshes them.
on("session/changed", ({ slug }) => {
  refresh("profileUsage", { slug, price: false });
  refresh("spendCap", { slug, price: false });
});
on("usage/cap-changed", ({ slug }) => {
  refresh("spendCap", { slug, price: false });
  refresh("spendCap", { slug });
  refresh("cappedBots");
});
on("plans/changed", () => refresh("unpricedModels"));
on("models/changed", () => refresh("unpricedModels"));

export const feature: Feature = {
  sidebar: [{ order: 64, folded: defineText("Usage", "用量"), Entry: UsageEntry }],
  settings: [
    {
      order: 13,
      id: "spending",
      group: "models",
      icon: Wallet,
      title: defineText("Spending", "花费"),
      Content: lazy(() => import("./DefaultCap")),
    },
  ],
};
