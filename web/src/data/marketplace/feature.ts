import { Store } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { lazy } from "../../core/ui/lazy";

on("marketplace/changed", () => {
  refresh("marketplaceState");
  refresh("marketplaceList");
  refresh("marketplaceGet");
});

export const feature: Feature = {
  botSources: [
    {
      order: 10,
      icon: Store,
      title: { en: "Bot from the Marketplace", "zh-CN": "从 Bot 市场安装" },
      Dialog: lazy(() => import("./MarketplaceDialog")),
    },
  ],
};
