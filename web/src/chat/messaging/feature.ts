import { ListCollapse, MessageSquarePlus } from "lucide-react";
import type { Feature, RowTarget } from "../../app/layout/features";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { FailureCard } from "./cards/FailureCard";

on("roster/changed", () => Promise.all([refresh("channelGet"), refresh("humanIdentity")]));

const isOpenBot = ({ bot }: RowTarget) => !!bot && bot.standing !== "archived" && bot.standing !== "cold";

export const feature: Feature = {
  cards: { failure: FailureCard },
  rowActions: [
    {
      order: 20,
      icon: MessageSquarePlus,
      title: defineText("Start afresh", "开始新对话"),
      applies: isOpenBot,
      run: async ({ bot }) => bot && call("conversationRestart", { slug: bot.slug }),
    },
    {
      order: 21,
      icon: ListCollapse,
      title: defineText("Summarise older messages", "总结较早的消息"),
      applies: isOpenBot,
      run: async ({ bot }) => bot && call("conversationCompact", { slug: bot.slug }),
    },
  ],
};
