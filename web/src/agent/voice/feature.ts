import { Mic } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

export const feature: Feature = {
  settings: [
    {
      order: 19,
      id: "voice",
      group: "models",
      icon: Mic,
      title: defineText("Voice", "语音"),
      Content: lazy(() => import("./VoiceSection")),
    },
  ],
};
