import { channelAddress, dmAddress } from "../../../app/layout/route";
import { useBot } from "../../../bots/identity/useBot";
import { useText } from "../../../core/i18n/language";
import { useHumanName } from "../authors";
import { text } from "../text";
import { useChannel } from "../useChannel";
import { type Mention, split } from "./spans";

/** A mention under its target's current name. A target that is gone keeps the label that the Host gave. */
export function MentionChip({ mention, channelId }: { mention: Mention; channelId?: string }) {
  const t = useText(text);
  const bot = useBot(mention.botSlug ?? undefined);
  const { channel } = useChannel(mention.channelId);
  const human = useHumanName(channelId);
  const href = bot ? dmAddress(bot.slug) : channel && channelAddress(channel.id);
  const current = mention.humanId ? human : mention.allBots != null ? t.allBots : (bot?.displayName ?? channel?.name);
  const Tag = href ? "a" : "span";
  return (
    <Tag className="mention" href={href} data-you={!!mention.humanId} title={mention.humanId ? t.you : undefined}>
      {mention.channelId ? "#" : "@"}
      <bdi>{current ?? mention.label}</bdi>
    </Tag>
  );
}

/** Text as it was typed, but for its mentions. */
export function MentionedText({
  body,
  mentions,
  channelId,
}: {
  body: string;
  mentions?: Mention[];
  channelId: string;
}) {
  return split(body, mentions).map(({ text, mention }, index) =>
    mention ? <MentionChip key={index} mention={mention} channelId={channelId} /> : text,
  );
}
