import { useMemo } from "react";
import { channelAddress, dmAddress } from "../../app/layout/route";
import { useRead } from "../../core/api/queries";
import type { Bot, Channel } from "../../core/api/types";
import { type Arranged, arrange, type Entry } from "./arrange";

export const dmId = (slug: string) => `dm-${slug}`;
export const addressOf = ({ id, bot }: Entry) => (bot ? dmAddress(bot.slug) : channelAddress(id));

export function entriesOf(bots: Bot[], channels: Channel[]): Entry[] {
  const byId = new Map(channels.map((channel) => [channel.id, channel]));
  const dms = bots.map((bot) => {
    const id = dmId(bot.slug);
    const channel = byId.get(id);
    return { id, name: bot.displayName, bot, channel, activeAt: channel?.latestMessage?.at ?? bot.createdAt };
  });
  const groups = channels
    .filter(({ type }) => type === "group")
    .map((channel) => {
      const { id, name, latestMessage, createdAt } = channel;
      return { id, name, channel, activeAt: latestMessage?.at ?? createdAt };
    });
  return [...dms, ...groups];
}

/** Every Bot and Group in its place; undefined while loading. It changes with each message, so use it in few places. */
export function useRoster(): Arranged | undefined {
  const bots = useRead("list", {}).data?.bots;
  const channels = useRead("channels", {}).data?.channels;
  const arrangement = useRead("rosterGet", {}).data;
  return useMemo(
    () => bots && channels && arrangement && arrange(entriesOf(bots, channels), arrangement),
    [bots, channels, arrangement],
  );
}
