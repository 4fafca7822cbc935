/** What the roster shows of a Bot or a Group. */
import { Hand } from "lucide-react";
import { memo } from "react";
import type { RowTarget } from "../../app/layout/features";
import { LiveAvatar } from "../../bots/identity/Avatar";
import type { Channel, Message } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { useDecisionCount } from "../../views/activity/activity";
import { StatusLine } from "../../views/activity/StatusLine";
import { GroupAvatar } from "../groups/GroupAvatar";
import { useAuthorName } from "../messaging/authors";
import { excerpt } from "../messaging/excerpt";
import { NoticeText } from "../messaging/timeline/NoticeText";
import { text } from "./text";

export const EntryAvatar = memo(function EntryAvatar({ bot, channel, size }: RowTarget & { size: number }) {
  return bot ? <LiveAvatar bot={bot} size={size} /> : channel && <GroupAvatar channel={channel} size={size} />;
});

export const Summary = memo(function Summary({
  name,
  bot,
  channel,
  hidden,
}: RowTarget & { name: string; hidden?: boolean }) {
  const t = useText(text);
  const format = useText(formats);
  const latest = channel?.latestMessage;
  return (
    <div className="grow roster-summary">
      <div className="inline">
        <strong className="grow truncate">{name}</strong>
        {hidden && <span className="tag">{t.hidden}</span>}
        <span className="visually-hidden">{bot ? <StatusLine bot={bot} /> : t.group}</span>
        {latest && <time dateTime={latest.at}>{format.recent(latest.at)}</time>}
      </div>
      <div className="inline">
        <span className="grow truncate roster-preview">
          {latest ? <Preview channel={channel} message={latest} /> : bot?.description || t.noMessages}
        </span>
        <Counts bot={bot} channel={channel} />
      </div>
    </div>
  );
});

function Preview({ channel, message }: { channel: Channel; message: Message }) {
  const t = useText(text);
  const host = useHostWords();
  const { author, body, card } = message;
  const name = useAuthorName(author, channel.id);
  if (message.notice) return <NoticeText notice={message.notice} />;
  if (author.kind === "human") return t.from(t.you, excerpt(message));
  if (author.kind === "system") return excerpt({ author, body: host(body) });
  const said = excerpt(card ? { author, body: host(body) } : message);
  return channel.type === "dm" ? said : t.from(name, said);
}

export function Counts({ bot, channel }: RowTarget) {
  return (
    <span className="roster-counts">
      {bot && <Asks slug={bot.slug} />}
      <Unread count={channel?.unread ?? 0} />
    </span>
  );
}

function Asks({ slug }: { slug: string }) {
  const t = useText(text);
  const count = useDecisionCount(slug);
  if (count === 0) return null;
  return (
    <span className="asks-count" role="img" aria-label={t.asks(count)} title={t.asks(count)}>
      <Hand />
      {count}
    </span>
  );
}

export function Unread({ count, label }: { count: number; label?: string }) {
  const t = useText(text);
  if (count === 0) return null;
  return (
    <span className="unread-count" role="img" aria-label={label ?? t.unread(count)}>
      {count > 99 ? "99+" : count}
    </span>
  );
}
