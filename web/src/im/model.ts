import type { Value } from "../core/api/types";
import { language } from "../core/i18n/language";
import { useStore } from "../core/ui/store";

export type Platform = Value<"imPlatforms">["platforms"][number];
export type Identity = Value<"imOverview">["identities"][number];
export type Chat = Identity["chats"][number];
export type Send = Value<"imSend">;
export type Policy = Chat["policy"];
export type Choices = Chat["choices"];

export const HEALTH_TONES = {
  connected: "good",
  connecting: "info",
  reconnecting: "warning",
  stopped: "danger",
  paused: "plain",
} as const;

/** `name` is the platform's own, where the caller has it. */
export function usePlatformName(): (id: string, name?: string) => string {
  const words = useWords();
  return (id, name = id.charAt(0).toUpperCase() + id.slice(1)) =>
    words({ en: name, zh: id === "feishu" ? "飞书" : name });
}

/** Picks the reader's language from words that a platform supplies. */
export function useWords(): (words: { en: string; zh: string }) => string {
  const chinese = useStore(language).startsWith("zh");
  return (words) => (chinese ? words.zh : words.en);
}
