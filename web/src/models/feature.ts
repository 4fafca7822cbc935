import { KeyRound, Sparkles } from "lucide-react";
import type { Feature } from "../app/layout/features";
import { refresh } from "../core/api/queries";
import { on } from "../core/api/stream";
import { defineText } from "../core/i18n/language";
import { lazy } from "../core/ui/lazy";

on("models/changed", () => refresh("modelSettings"));
on("models/changed", () => refresh("modelSignInStatus"));

export const feature: Feature = {
  settings: [
    {
      order: 10,
      id: "model",
      group: "models",
      icon: Sparkles,
      title: defineText("Model", "模型"),
      Content: lazy(() => import("./ModelSection")),
    },
    {
      order: 11,
      id: "keys",
      group: "models",
      icon: KeyRound,
      title: defineText("API keys", "API 密钥"),
      Content: lazy(() => import("./KeysSection")),
    },
  ],
};
