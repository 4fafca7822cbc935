import { Download, FileArchive, Share2 } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { lazy } from "../../core/ui/lazy";

export const feature: Feature = {
  rowActions: [
    {
      order: 60,
      icon: Share2,
      title: { en: "Share as a zip", "zh-CN": "导出为 zip 分享" },
      applies: ({ bot }) => Boolean(bot),
      Dialog: lazy(() => import("./ShareDialog")),
    },
    {
      order: 61,
      icon: Download,
      title: { en: "Export messages", "zh-CN": "导出消息" },
      applies: ({ channel }) => Boolean(channel?.revision),
      Dialog: lazy(() => import("./TranscriptDialog")),
    },
  ],
  botSources: [
    {
      order: 40,
      icon: FileArchive,
      title: { en: "Import a zip", "zh-CN": "从 zip 导入" },
      Dialog: lazy(() => import("./ZipDialog")),
    },
  ],
};
