import { ArrowUpRight, Check, MessagesSquare, X } from "lucide-react";
import { useState } from "react";
import { useAuthorName } from "../../chat/messaging/authors";
import { excerpt } from "../../chat/messaging/excerpt";
import { AuthorAvatar } from "../../chat/messaging/MessageBody";
import { useTargets } from "../../chat/messaging/mentions/Reach";
import { withTyped } from "../../chat/messaging/mentions/typed";
import { useChannel } from "../../chat/messaging/useChannel";
import { call } from "../../core/api/client";
import { useWrite } from "../../core/api/queries";
import type { Author, Message } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { ActionBody } from "./ActionBody";
import { Context } from "./Context";
import { type Item, keyOf, messageIdOf, type Row, sourceAddress } from "./items";
import { ReplyForm } from "./ReplyForm";
import { Reports } from "./Reports";
import { text } from "./text";

function authorOf({ action, message }: Item): Author {
  return action ? { kind: "bot", slug: action.slug } : (message?.author ?? { kind: "system" });
}

export function ItemRow({ row }: { row: Row }) {
  const t = useText(text);
  const format = useText(formats);
  const { item, gone } = row;
  const { id, kind, at, action, message, channelId } = item;
  const author = authorOf(item);
  const name = useAuthorName(author, channelId ?? undefined);
  const { channel } = useChannel(channelId);
  const [open, setOpen] = useState(false);
  const dismiss = useWrite("humanAttentionDismiss");
  const markRead = useWrite("channelMarkRead");
  const messageId = messageIdOf(item);
  const ask = kind === "waiting" || kind === "blocked" ? action : undefined;
  const unread = gone ? 0 : (item.unread ?? 0);
  const group = channel?.type === "group" ? channel.name : undefined;
  const title = t.title(kind, name, group, Boolean(action?.outcome));

  if (gone && dismiss.variables?.dismissed && dismiss.variables.itemId === id && !dismiss.error) {
    return (
      <li className="inbox-dismissed hint">
        <span className="grow truncate" role="status">
          {t.dismissed(title)}
        </span>
        <Button small variant="quiet" autoFocus onClick={() => dismiss.mutate({ itemId: id, dismissed: false })}>
          {t.undo}
        </Button>
      </li>
    );
  }
  return (
    <li>
      <article className="inbox-item" aria-label={title} data-unread={unread > 0}>
        <AuthorAvatar author={author} />
        <div className="inbox-content">
          <header>
            <strong>{title}</strong>
            {unread > 0 && <span className="tag">{kind === "unread" ? t.newCount(unread) : t.new}</span>}
            <time className="hint" dateTime={at} title={format.full(at)}>
              {format.recent(at)}
            </time>
          </header>
          <div className="inbox-tools">
            {(ask || (channelId && messageId)) && (
              <IconButton
                icon={MessagesSquare}
                label={action ? t.context : t.readAndReply}
                aria-expanded={open}
                onClick={() => setOpen(!open)}
              />
            )}
            {channelId && messageId && unread > 0 && (
              <IconButton icon={Check} label={t.markRead} onClick={() => markRead.mutate({ channelId, messageId })} />
            )}
            <a className="icon-button" href={sourceAddress(item)} aria-label={t.goToSource} title={t.goToSource}>
              <ArrowUpRight />
            </a>
            {!gone && !action?.outcome && (
              <IconButton icon={X} label={t.dismiss} onClick={() => dismiss.mutate({ itemId: id, dismissed: true })} />
            )}
          </div>
          <div className="inbox-body">
            {action && <ActionBody row={row} action={action} />}
            {!action && message && !open && (
              <button type="button" className="clamp" dir="auto" onClick={() => setOpen(true)}>
                {message.author.kind === "system" ? <HostWords>{message.body}</HostWords> : excerpt(message)}
              </button>
            )}
            {open && channelId && messageId && (
              <Context channelId={channelId} messageId={messageId} shownAbove={Boolean(action && message)} />
            )}
            {open && ask && <Reports ask={ask} shownAbove={!gone && !ask.outcome} />}
            {open && !action && channelId && message && (
              <Reply item={item} to={message} channelId={channelId} name={name} />
            )}
            <Problem error={dismiss.error ?? markRead.error} />
          </div>
        </div>
      </article>
    </li>
  );
}

function Reply({ item, to, channelId, name }: { item: Item; to: Message; channelId: string; name: string }) {
  const t = useText(text);
  const { channel } = useChannel(channelId);
  const targets = useTargets(channel?.type === "group" ? { members: channel.members, active: 0 } : undefined);
  async function send(typed: string, messageId: string) {
    const { body, mentions } = withTyped(typed, [], targets);
    await call("channelSend", { channelId, body, mentions, messageId, replyTo: to.id });
    await call("channelMarkRead", { channelId, messageId: to.id });
  }
  return <ReplyForm draftKey={keyOf(item)} label={t.replyTo(name)} send={send} />;
}
