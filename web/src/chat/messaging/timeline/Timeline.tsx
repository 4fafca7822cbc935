import "./timeline.css";
import { ArrowDown } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useState } from "react";
import { offline } from "../../../core/api/stream";
import type { Message } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { zone } from "../../../core/i18n/zone";
import { Button } from "../../../core/ui/Button";
import { pageVisible } from "../../../core/ui/browser";
import { Loading } from "../../../core/ui/Feedback";
import { useStore } from "../../../core/ui/store";
import { useAuthorName } from "../authors";
import type { Sender } from "../composer/sender";
import { excerpt } from "../excerpt";
import { text } from "../text";
import type { Feed } from "./feed";
import { moveAmongMessages } from "./keys";
import { MessageRow } from "./MessageRow";
import { toRows } from "./rows";
import { useScroller } from "./useScroller";
import type { MessageWindow } from "./window";

interface TimelineProps {
  feed: Feed;
  sender: Sender;
  window: MessageWindow;
  readOnly: boolean;
  /** Drawn above the Channel's first message. */
  beginning: ReactNode;
  /** Drawn below its last. */
  end: ReactNode;
}

export function Timeline({ feed, sender, window, readOnly, ...ends }: TimelineProps) {
  const t = useText(text);
  const { drafts, target, firstUnread, arrived, loading, failure } = useStore(feed.state);
  const echoes = useStore(sender.echoes);
  const timeZone = useStore(zone);
  const rows = useMemo(
    () => toRows(window, echoes, drafts, new Date().toISOString()),
    [window, echoes, drafts, timeZone],
  );
  const { ref, virtualizer, onScroll, atEnd } = useScroller(feed, rows, window, target);

  const [headWhenLastAtEnd, setHeadWhenLastAtEnd] = useState(window.head);
  if (atEnd && headWhenLastAtEnd !== window.head) setHeadWhenLastAtEnd(window.head);
  const missed = window.head - headWhenLastAtEnd;

  const newest = window.entries.at(-1);
  const visible = useStore(pageVisible);
  const disconnected = useStore(offline);
  useEffect(() => {
    if (newest && atEnd && visible && !disconnected && !readOnly) feed.markRead(newest);
  }, [feed, newest, atEnd, visible, disconnected, readOnly]);

  return (
    <div className="timeline">
      {/* Rows come and go as it scrolls, so the log stays silent and `Announcement` reads out what is really new. */}
      <div
        ref={ref}
        className="timeline-scroller"
        role="log"
        aria-live="off"
        aria-label={t.messages}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={moveAmongMessages}
      >
        <div className="timeline-rows" style={{ height: virtualizer.getTotalSize() }}>
          {virtualizer.getVirtualItems().map(({ key, index, start }) => {
            const row = rows[index];
            return (
              <div key={key} ref={virtualizer.measureElement} data-index={index} style={{ top: start }}>
                {row?.kind === "message" ? (
                  <MessageRow
                    feed={feed}
                    sender={sender}
                    readOnly={readOnly}
                    message={row.message}
                    status={row.status}
                    startsDay={row.startsDay}
                    startsGroup={row.startsGroup}
                    startsUnread={!readOnly && row.message.id === firstUnread}
                    highlight={row.message.id === target.messageId ? target : undefined}
                  />
                ) : (
                  row && ends[row.kind]
                )}
              </div>
            );
          })}
        </div>
      </div>
      {(loading || failure) && <Loading {...failure} />}
      {!atEnd && (
        <Button small variant={missed > 0 ? "primary" : undefined} icon={ArrowDown} onClick={() => feed.jump()}>
          {missed > 0 ? t.newMessages(missed) : t.jumpToLatest}
        </Button>
      )}
      <div className="visually-hidden" aria-live="polite">
        {arrived && <Announcement key={arrived.id} message={arrived} />}
      </div>
    </div>
  );
}

function Announcement({ message }: { message: Message }) {
  return <p>{`${useAuthorName(message.author)}: ${excerpt(message)}`}</p>;
}
