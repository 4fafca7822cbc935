import { useQuery } from "@tanstack/react-query";
import { useBot } from "../../bots/identity/useBot";
import { queryFor, useRead } from "../../core/api/queries";
import type { Author } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

export function useBotName(slug: string): string {
  const t = useText(text);
  return useBot(slug)?.displayName ?? t.deletedBot;
}

/** The Human's nickname in a Channel, or else their display name. Undefined if they have chosen neither. */
export function useHumanName(channelId?: string): string | undefined {
  const nickname = useQuery({
    ...queryFor("channels", {}),
    select: ({ channels }) => channels.find(({ id }) => id === channelId)?.humanNickname,
  }).data;
  const displayName = useRead("humanIdentity", {}).data?.displayName;
  return nickname ?? displayName ?? undefined;
}

export function useAuthorName(author: Author, channelId?: string): string {
  const t = useText(text);
  const bot = useBotName(author.kind === "bot" ? author.slug : "");
  const human = useHumanName(channelId) ?? t.you;
  return author.kind === "bridged" ? author.displayName : { bot, human, system: t.system }[author.kind];
}
