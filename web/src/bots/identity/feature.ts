import { Settings2 } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { botSettingsAddress } from "../../app/layout/route";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { ProfileEntry } from "./ProfileEntry";

export const feature: Feature = {
  sidebar: [{ order: 10, Entry: ProfileEntry }],
  botSettings: [
    {
      order: 10,
      tab: "general",
      title: defineText("Name and persona", "名称与人设"),
      Entry: lazy(() => import("./IdentityEntry")),
    },
  ],
  rowActions: [
    {
      order: 5,
      icon: Settings2,
      title: defineText("Bot settings", "Bot 设置"),
      applies: ({ bot }) => Boolean(bot),
      run: async ({ bot }) => bot && location.assign(botSettingsAddress(bot.slug)),
    },
  ],
};
