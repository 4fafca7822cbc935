import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("memory/changed", ({ slug }) => refresh("skills", { slug }));

export const feature: Feature = {
  botSettings: [
    { order: 85, tab: "tools", title: defineText("Skills", "技能"), Entry: lazy(() => import("./SkillsEntry")) },
  ],
};
