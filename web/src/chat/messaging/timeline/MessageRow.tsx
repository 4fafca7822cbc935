import "./message.css";
import { Reply } from "lucide-react";
import { memo, useEffect, useRef, useState } from "react";
import { messageActions, messageFooters } from "../../../app/layout/features";
import { formats } from "../../../core/i18n/formats";
import { useText } from "../../../core/i18n/language";
import { IconButton } from "../../../core/ui/Button";
import { CopyButton } from "../../../core/ui/CopyButton";
import { useAuthorName } from "../authors";
import type { Sender } from "../composer/sender";
import { AuthorAvatar, MessageBody } from "../MessageBody";
import { text } from "../text";
import type { Feed } from "./feed";
import { markWords } from "./marks";
import { NoticeText } from "./NoticeText";
import { Quote } from "./Quote";
import { Receipts } from "./Receipts";
import type { MessageRowData } from "./rows";

/** Most sends take less, and a line that came and went with each would make the page jump. */
const SLOW_SEND_MS = 600;

function StillSending() {
  const t = useText(text);
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(setSlow, SLOW_SEND_MS, true);
    return () => clearTimeout(timer);
  }, []);
  return (
    slow && (
      <p className="hint" role="status">
        {t.sending}
      </p>
    )
  );
}

interface MessageRowProps extends Omit<MessageRowData, "key" | "kind"> {
  feed: Feed;
  sender: Sender;
  startsUnread: boolean;
  readOnly: boolean;
  /** Each new object flashes the row once, and its words stay marked. */
  highlight?: { words?: string[] };
}

export const MessageRow = memo(function MessageRow(props: MessageRowProps) {
  const { feed, sender, message, status, startsDay, startsUnread, readOnly, highlight } = props;
  const { author, at, body, replyTo, notice, receipts = [] } = message;
  const startsGroup = props.startsGroup || startsUnread;
  const t = useText(text);
  const format = useText(formats);
  const name = useAuthorName(author, feed.channelId);
  const article = useRef<HTMLElement>(null);
  // The buttons are most of a row's elements, and most rows are only scrolled past.
  const [reached, setReached] = useState(false);
  const reach = () => setReached(true);

  useEffect(() => {
    if (!highlight) return;
    article.current?.animate({ backgroundColor: ["#eda32340", "#eda32340", "transparent"] }, 2400);
    const body = article.current?.querySelector(".message-body");
    if (body && highlight.words) return markWords(body, highlight.words);
  }, [highlight]);

  const time = (
    <time dateTime={at} title={format.full(at)}>
      {status === "draft" ? t.writing : format.time(at)}
    </time>
  );
  const dividers = (
    <>
      {startsDay && <div className="divider">{format.day(at)}</div>}
      {startsUnread && <div className="divider divider-unread">{t.unread}</div>}
    </>
  );
  if (notice) {
    return (
      <>
        {dividers}
        <article ref={article} className="message-notice" tabIndex={-1} aria-label={name} title={format.full(at)}>
          <NoticeText notice={notice} linked />
        </article>
      </>
    );
  }
  // Every message in a Group has receipts. They stay in view only where an answer is likely to be awaited.
  const awaited = author.kind === "human" || !!message.mentions?.length;
  const receiptsButton = receipts.length > 0 && <Receipts receipts={receipts} />;
  return (
    <>
      {dividers}
      <article
        ref={article}
        className="message"
        tabIndex={-1}
        aria-label={name}
        aria-current={highlight && "true"}
        data-status={status}
        data-starts-group={startsGroup}
        onPointerMove={reach}
        onFocus={reach}
      >
        <div className="message-gutter">
          {startsGroup ? <AuthorAvatar author={author} /> : status !== "draft" && time}
        </div>
        <div className="grow">
          {startsGroup && (
            <header>
              <strong className="truncate">{name}</strong>
              {author.kind === "bridged" && <span className="tag message-platform">{author.platform}</span>}
              {time}
            </header>
          )}
          {replyTo && (
            <Quote source={message.replyToPreview} channelId={feed.channelId} onClick={() => feed.jump(replyTo)} />
          )}
          <MessageBody message={message} channelId={feed.channelId} committed={status === "committed"} />
          {awaited && receiptsButton}
          {status === "committed" &&
            messageFooters().map((Footer, index) => (
              <Footer key={index} message={message} channelId={feed.channelId} />
            ))}
          {status === "sending" && <StillSending />}
          {status === "failed" && (
            <p className="message-failed hint">
              {t.notSent}{" "}
              <button type="button" onClick={() => sender.edit(message)}>
                {t.editUnsent}
              </button>
            </p>
          )}
        </div>
        {status === "committed" && reached && (
          <div className="message-actions">
            {!awaited && receiptsButton}
            {!readOnly && <IconButton icon={Reply} label={t.reply} onClick={() => sender.replyTo(message)} />}
            {body && <CopyButton value={body} label={t.copyMessage} />}
            {messageActions().map((Action, index) => (
              <Action key={index} message={message} channelId={feed.channelId} />
            ))}
          </div>
        )}
      </article>
    </>
  );
});
