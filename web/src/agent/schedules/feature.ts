import { Clock } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { call } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { SchedulesEntry } from "./SchedulesEntry";

on("schedules/changed", ({ slug }) => Promise.all([refresh("schedules", { slug }), refresh("scheduleHistory")]));
on("time-zone/changed", () => refresh("timeZone"));

const stopReporting = on("open", () => {
  stopReporting();
  // If the Host does not know this browser's zone, it keeps the one that it has.
  call("timeZoneReport", { timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone }).catch(() => undefined);
});

const TimeZoneSection = lazy(() => import("./TimeZoneSection"));

export const feature: Feature = {
  sidebar: [{ order: 30, Entry: SchedulesEntry }],
  settings: [
    {
      order: 85,
      id: "time-zone",
      group: "you",
      icon: Clock,
      title: defineText("Time zone", "时区"),
      Content: TimeZoneSection,
    },
  ],
};
