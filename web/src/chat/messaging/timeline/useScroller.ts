import { useVirtualizer } from "@tanstack/react-virtual";
import { useCallback, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Feed, FeedState } from "./feed";
import { revealWords } from "./marks";
import type { Row } from "./rows";
import { hasNewer, hasOlder, type MessageWindow } from "./window";

const END_SLACK_PX = 8;
const LOAD_AHEAD_ROWS = 20;

const isAtEnd = (log: Element) => log.scrollHeight - log.scrollTop - log.clientHeight <= END_SLACK_PX;

/** Virtual scrolling for a chat: stays at the end while the reader is there, and otherwise keeps their place. */
export function useScroller(feed: Feed, rows: Row[], window: MessageWindow, target: FeedState["target"]) {
  const ref = useRef<HTMLDivElement>(null);
  const lastTop = useRef(0);
  const pinnedTop = useRef(0);
  const started = useRef(target);
  const [reached, setReached] = useState(target);
  const [atEnd, setAtEnd] = useState(true);
  const virtualizer = useVirtualizer({
    count: rows.length,
    getScrollElement: () => ref.current,
    getItemKey: useCallback((index: number) => rows[index]?.key ?? index, [rows]),
    estimateSize: () => 64,
    // Starting at the end spares drawing the top of the page first.
    initialOffset: rows.length * 64,
    anchorTo: "end",
    // Enough one-line rows that a fast scroll meets only rows already measured; any other would jump as it grew.
    overscan: 16,
  });

  function setFollowing(following: boolean) {
    feed.following = following;
    setAtEnd(following);
  }

  const pin = useCallback(() => {
    const log = ref.current;
    if (!feed.following || !log) return;
    // A scroll's event comes a frame later. Until then, only the position says that the reader has moved up.
    const knownTop = Math.min(pinnedTop.current, virtualizer.scrollOffset ?? 0);
    if (log.scrollTop < knownTop - END_SLACK_PX && !isAtEnd(log)) return;
    log.scrollTop = log.scrollHeight;
    pinnedTop.current = log.scrollTop;
  }, [feed, virtualizer]);

  function onScroll() {
    if (!ref.current) return;
    const { scrollTop } = ref.current;
    if (isAtEnd(ref.current)) setFollowing(feed.following || !hasNewer(window));
    // Content that grows also moves the end away. Only moving up means that the reader left it.
    else if (scrollTop < lastTop.current) setFollowing(false);
    lastTop.current = scrollTop;
  }

  useLayoutEffect(() => {
    if (started.current !== target) {
      started.current = target;
      const index = rows.findIndex((row) => row.kind === "message" && row.message.id === target.messageId);
      setFollowing(index < 0);
      const onSettled = () => {
        setReached(target);
        // A message near the end may need no scrolling, and then no event says that the reader is still there.
        onScroll();
      };
      if (index < 0) virtualizer.scrollToEnd({ onSettled });
      else virtualizer.scrollToIndex(index, { align: "center", onSettled });
    }
    pin();
  });

  // The pane itself shrinks as the composer grows or a phone's keyboard opens.
  useEffect(() => {
    const observer = new ResizeObserver(pin);
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, [pin]);

  useEffect(() => {
    const { range } = virtualizer;
    // A jump aims at an index, which a page that arrived meanwhile would shift.
    if (!range || reached !== target) return;
    if (hasNewer(window) && range.endIndex >= rows.length - LOAD_AHEAD_ROWS) feed.loadMore("newer");
    else if (hasOlder(window) && range.startIndex <= LOAD_AHEAD_ROWS) feed.loadMore("older");
  });

  useEffect(() => {
    const message = ref.current?.querySelector("[aria-current] .message-body");
    if (message && reached.words) revealWords(message, reached.words);
  }, [reached]);

  return { ref, virtualizer, onScroll, atEnd: atEnd && !hasNewer(window) };
}
