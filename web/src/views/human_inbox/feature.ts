import { Inbox, LayoutDashboard } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { pushing } from "../../app/push/state";
import { refresh, useRead } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { Spinner } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { INBOX, notifying, OVERVIEW, settling } from "./shared";

function inboxChanged(): void {
  void refresh("humanAttentionStatus");
  void refresh("humanAttention");
  notify();
}

function notify(): void {
  if (notifying.get() && !pushing.get()) void import("./notifications").then(({ announce }) => announce());
}

on("human-inbox/changed", inboxChanged);
on("roster/changed", inboxChanged);
on("channel/touched", settling(200, inboxChanged));
on("open", notify);
notifying.subscribe(notify);

function useBadge(): number | undefined {
  const status = useRead("humanAttentionStatus", {}).data;
  return status && status.actions + status.mentions;
}

export const feature: Feature = {
  pages: [
    { name: "inbox", title: INBOX, Page: lazy(() => import("./InboxPage"), Spinner) },
    { name: "overview", title: OVERVIEW, Page: lazy(() => import("./OverviewPage"), Spinner) },
  ],
  rosterLinks: [
    { order: 10, place: "top", page: "inbox", icon: Inbox, title: INBOX, useBadge },
    { order: 20, place: "top", page: "overview", icon: LayoutDashboard, title: OVERVIEW },
  ],
};
