import { UserRound } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";
import { MemoryEntry } from "./MemoryEntry";

const READS = [
  "memorySummary",
  "memoryFolder",
  "memoryFile",
  "memoryChanges",
  "memoryDiff",
  "memoryGitGraph",
  "memoryRecoveryHistory",
] as const;

on("memory/changed", ({ slug }) => {
  // These arguments match every read of this Bot, whatever its path.
  for (const method of READS) void refresh(method, { slug });
});

on("about-human/changed", () => refresh("aboutHumanGet"));

const AboutSection = lazy(() => import("./AboutSection"));

export const feature: Feature = {
  sidebar: [{ order: 45.5, Entry: MemoryEntry }],
  settings: [
    {
      order: 84,
      id: "about-you",
      group: "you",
      icon: UserRound,
      title: defineText("About you", "关于你"),
      Content: AboutSection,
    },
  ],
};
