import "./inbox.css";
import { BellOff, Check, Clock, Eye, Undo2 } from "lucide-react";
import { useState } from "react";
import { channelAddress, sessionAddress } from "../../app/layout/route";
import { usePages } from "../../core/api/pages";
import type { Args, Bot, Schemas } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { ShowMore } from "../../core/ui/ShowMore";
import { useAuthorName } from "../messaging/authors";
import { excerpt } from "../messaging/excerpt";
import { useChannel } from "../messaging/useChannel";
import { text } from "./text";

type View = NonNullable<Args<"botInbox">["view"]>;

const PAGE = 10;
const LOOKS = {
  deferred: [Clock, "plain"],
  revoked: [Undo2, "plain"],
  pending: [Clock, "warning"],
  observed: [Eye, "info"],
  handled: [Check, "plain"],
} as const;

/** All that has reached the Bot, and what it did about each. */
export default function InboxEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const [view, setView] = useState<View>("all");
  const pages = usePages("botInbox", { slug: bot.slug, view, limit: PAGE }, ({ olderCursor }) =>
    olderCursor ? { cursor: olderCursor } : undefined,
  );
  const items = pages.data?.pages.flatMap((page) => page.items);
  return (
    <>
      <select
        className="input inbox-view"
        aria-label={t.show}
        value={view}
        onChange={(event) => setView(event.target.value as View)}
      >
        {Object.entries(t.view).map(([value, label]) => (
          <option key={value} value={value}>
            {label}
          </option>
        ))}
      </select>
      {items?.length === 0 && <p className="hint">{view === "all" ? t.empty(bot.displayName) : t.noMatch}</p>}
      <ul className="list">
        {items?.map((item) => (
          <InboxItem key={item.sourceEventId} slug={bot.slug} item={item} />
        ))}
      </ul>
      <ShowMore pages={pages} />
    </>
  );
}

function InboxItem({ slug, item }: { slug: string; item: Schemas["Admission"] }) {
  const t = useText(text);
  const format = useText(formats);
  const { at, author, channelId, notNotified, sessionId, sourceClass, state } = item;
  const [Icon, tone] = LOOKS[state];
  const address = channelId
    ? channelAddress(channelId, item.sourceEventId)
    : sessionId && sessionAddress(slug, sessionId);
  const body = excerpt({ author, body: item.excerpt }) || t.noText;
  const sender = useAuthorName(author, channelId ?? undefined);
  const { channel } = useChannel(channelId);
  const origin = (
    author.kind === "bridged"
      ? [sender, author.platform, author.chat]
      : [
          t.source[sourceClass] ?? sourceClass,
          channel && author.kind !== "system" && sender,
          channel?.type === "group" && channel.name,
        ]
  )
    .filter(Boolean)
    .join(" · ");
  return (
    <li className="item" data-tone={tone}>
      <Icon />
      <div className="grow">
        <p className="clamp">{address ? <a href={address}>{body}</a> : body}</p>
        <p className="hint">
          <span className="item-state">{{ ...t.view, ...t.otherStates }[state]}</span> · {origin} ·{" "}
          <time className="inbox-time" dateTime={at}>
            {format.recent(at)}
          </time>
        </p>
        {notNotified && (
          <p className="hint inbox-reason">
            <BellOff role="img" aria-hidden={false} aria-label={t.view["not-notified"]} />
            {notNotified}
          </p>
        )}
      </div>
    </li>
  );
}
