import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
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

export const feature: Feature = { sidebar: [{ order: 45.5, Entry: MemoryEntry }] };
