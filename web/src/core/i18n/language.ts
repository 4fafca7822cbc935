import { createSavedStore, useStore } from "../ui/store";
import { zone } from "./zone";

export const LANGUAGE_NAMES = { en: "English", "zh-CN": "简体中文" };

export type Language = keyof typeof LANGUAGE_NAMES;

export const language = createSavedStore<Language>("language", navigator.language.startsWith("zh") ? "zh-CN" : "en");

/** A feature's words. The Chinese must have the shape of the English, so `tsc` finds a missing translation. */
export function defineText<T>(english: T, chinese: NoInfer<T>): Record<Language, T> {
  return { en: english, "zh-CN": chinese };
}

export function useText<T>(text: Record<Language, T>): T {
  // Some words are times, which change with the zone.
  useStore(zone);
  return text[useStore(language)];
}
