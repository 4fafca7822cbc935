import { BookUser, Pencil, Trash2, Users } from "lucide-react";
import type { Feature, RowTarget } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("roster/changed", () =>
  Promise.all([refresh("channelGroup"), refresh("channelGroupWake"), refresh("teamSettings")]),
);
on("attention/changed", ({ slug }) =>
  Promise.all([
    refresh("channelGroupWake"),
    refresh("botSourcePolicies", { slug }),
    refresh("botAttentionHistory", { slug }),
  ]),
);

const isOpenGroup = ({ channel }: RowTarget) => channel?.type === "group" && !channel.readOnly;

export const feature: Feature = {
  groupSidebar: [
    { order: 10, Entry: lazy(() => import("./ProfileEntry")) },
    { order: 20, Entry: lazy(() => import("./MembersEntry")) },
  ],
  sidebar: [
    {
      order: 46,
      folded: defineText("Groups and Bot DMs", "群聊与 Bot 私信"),
      Entry: lazy(() => import("./TeamEntry")),
    },
  ],
  botSettings: [
    {
      order: 70,
      tab: "general",
      title: defineText("Attention", "注意力"),
      Entry: lazy(() => import("./attention/AttentionEntry")),
    },
  ],
  settings: [
    {
      order: 15,
      id: "team",
      group: "you",
      icon: Users,
      title: defineText("You and your team", "你与团队"),
      Content: lazy(() => import("./TeamSection")),
    },
  ],
  rowActions: [
    {
      order: 10,
      icon: Pencil,
      title: defineText("Rename Group", "重命名群聊"),
      applies: isOpenGroup,
      Dialog: lazy(() => import("./RenameDialog")),
    },
    {
      order: 11,
      icon: BookUser,
      title: defineText("Your nickname", "你在这里的昵称"),
      applies: ({ channel }) => !!channel && !channel.readOnly,
      Dialog: lazy(() => import("./NicknameDialog")),
    },
    {
      order: 80,
      icon: Trash2,
      title: defineText("Disband Group", "解散群聊"),
      danger: true,
      applies: isOpenGroup,
      Dialog: lazy(() => import("./DisbandDialog")),
    },
  ],
};
