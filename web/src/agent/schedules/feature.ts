import { QueryObserver } from "@tanstack/react-query";
import { Clock } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { call } from "../../core/api/client";
import { queryClient, queryFor, refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { BROWSER_ZONE, setZone } from "../../core/i18n/zone";
import { lazy } from "../../core/ui/lazy";
import { SchedulesEntry } from "./SchedulesEntry";

on("schedules/changed", ({ slug }) => Promise.all([refresh("schedules", { slug }), refresh("scheduleHistory")]));
on("time-zone/changed", () => refresh("timeZone"));

function followZone(): void {
  const observer = new QueryObserver(queryClient, { ...queryFor("timeZone", {}), refetchOnMount: "always" });
  observer.subscribe(({ data }) => data && setZone(data.timeZone));
}

const stopReporting = on("open", () => {
  stopReporting();
  // If the Host does not know this browser's zone, it keeps the one that it has.
  call("timeZoneReport", { timeZone: BROWSER_ZONE }).then(followZone, followZone);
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
