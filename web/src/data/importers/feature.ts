import { Import } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { lazy } from "../../core/ui/lazy";

export const feature: Feature = {
  botSources: [
    {
      order: 50,
      icon: Import,
      title: { en: "Import from another app", "zh-CN": "从其他应用导入" },
      Dialog: lazy(() => import("./ImportDialog")),
    },
  ],
};
