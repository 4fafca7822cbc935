import { Bell } from "lucide-react";
import { on } from "../../core/api/stream";
import { defineText, language } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import type { Feature } from "../layout/features";
import { openSettings } from "../settings/preferences";
import { pushing } from "./state";

/** The Host forgets a browser that signs out, and a browser may replace its subscription at any time. */
function renew(): void {
  if (pushing.get()) import("./subscription").then(({ subscribe }) => subscribe(false)).catch(() => {});
}

on("open", renew);
language.subscribe(renew);
// A notification was tapped.
navigator.serviceWorker?.addEventListener("message", ({ data }) => {
  // It would cover the place. Any other section may hold a half-filled form.
  if (openSettings.get() === "notifications") openSettings.set(undefined);
  location.hash = data;
});

export const feature: Feature = {
  settings: [
    {
      order: 88,
      id: "notifications",
      group: "you",
      icon: Bell,
      title: defineText("Notifications", "通知"),
      Content: lazy(() => import("./PushSection")),
    },
  ],
};
