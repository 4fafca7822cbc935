import { Archive, ArchiveRestore, Eraser, Trash2 } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { dmAddress } from "../../app/layout/route";
import { isClosed } from "../../bots/identity/standing";
import { call } from "../../core/api/client";
import { refreshAll } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { PurgeButton } from "./PurgeButton";

on("content/purged", refreshAll);

export const feature: Feature = {
  closedBot: lazy(() => import("./ClosedBot")),
  messageActions: [PurgeButton],
  rowActions: [
    {
      order: 80,
      icon: Archive,
      title: defineText("Archive…", "归档…"),
      applies: ({ bot }) => !!bot && !isClosed(bot),
      Dialog: lazy(() => import("./ArchiveDialog")),
    },
    {
      order: 80,
      icon: ArchiveRestore,
      title: defineText("Activate", "激活"),
      applies: ({ bot }) => !!bot && isClosed(bot),
      run: async ({ bot }) => {
        if (!bot) return;
        // A restored Bot's page asks which of its Grants and schedules it gets back.
        const { items } = await call("botReadiness", { slug: bot.slug });
        if (bot.standing === "cold" || items.some((item) => item.kind !== "model")) location.hash = dmAddress(bot.slug);
        else await call("activate", { slug: bot.slug });
      },
    },
    {
      order: 90,
      icon: Eraser,
      title: defineText("Purge all messages…", "清除全部消息…"),
      danger: true,
      applies: ({ channel }) => !!channel?.revision,
      Dialog: lazy(() => import("./PurgeDialog")),
    },
    {
      order: 95,
      icon: Trash2,
      title: defineText("Delete…", "删除…"),
      danger: true,
      applies: () => true,
      Dialog: lazy(() => import("./DeleteDialog")),
    },
  ],
};
