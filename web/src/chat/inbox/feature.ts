import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("session/changed", ({ slug }) => refresh("botInbox", { slug }));
// A message for a paused Bot moves no Session.
on("decisions/changed", ({ slug }) => refresh("botInbox", { slug }));
on("channel/message", () => refresh("botInbox"));

export const feature: Feature = {
  sidebar: [{ order: 80, folded: defineText("Bot Inbox", "Bot 收件箱"), Entry: lazy(() => import("./InboxEntry")) }],
};
