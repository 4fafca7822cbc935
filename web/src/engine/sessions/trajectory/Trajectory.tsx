import { ArrowDown, ArrowUp, ScrollText } from "lucide-react";
import { useCallback, useLayoutEffect, useRef, useState } from "react";
import type { Session } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Loading, Placeholder, Problem } from "../../../core/ui/Feedback";
import { EntryView } from "./EntryView";
import { text } from "./text";
import { useTrajectory } from "./useTrajectory";

const END_SLACK_PX = 8;

/** A Session's log. It stays at the end while the reader is there, and otherwise keeps their place. */
export function Trajectory({ session }: { session: Session }) {
  const t = useText(text);
  const { slug, sessionId } = session;
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const lastTop = useRef(0);
  /** The distance to the end when earlier entries were asked for. */
  const fromEnd = useRef<number>(undefined);
  const [atEnd, setAtEnd] = useState(true);
  const { log, older } = useTrajectory(sessionId, following);
  const first = log.data?.entries[0]?.seq;

  const watchSize = useCallback((content: HTMLElement | null) => {
    if (!content) return;
    const view = content.parentElement as HTMLElement;
    const observer = new ResizeObserver(() => {
      if (following.current) view.scrollTop = view.scrollHeight;
      else if (view.scrollHeight - view.scrollTop - view.clientHeight <= END_SLACK_PX) following.current = true;
      setAtEnd(following.current);
    });
    observer.observe(content);
    observer.observe(view);
    return () => observer.disconnect();
  }, []);

  useLayoutEffect(() => {
    const view = scroller.current;
    if (view && first && fromEnd.current !== undefined) view.scrollTop = view.scrollHeight - fromEnd.current;
    fromEnd.current = undefined;
  }, [first]);

  function onScroll({ currentTarget: view }: { currentTarget: HTMLElement }) {
    if (view.scrollHeight - view.scrollTop - view.clientHeight <= END_SLACK_PX) following.current = true;
    // Content that grows also moves the end away. Only moving up means that the reader left it.
    else if (view.scrollTop < lastTop.current) following.current = false;
    lastTop.current = view.scrollTop;
    setAtEnd(following.current);
  }

  function showEarlier() {
    const view = scroller.current;
    fromEnd.current = view ? view.scrollHeight - view.scrollTop : undefined;
    older.mutate();
  }

  if (!log.data) return <Loading error={log.error} retry={log.refetch} />;
  if (!first) {
    return (
      <Placeholder icon={ScrollText} title={t.empty}>
        <p>{t.emptyDetail}</p>
      </Placeholder>
    );
  }
  return (
    <div className="trajectory">
      <div
        ref={scroller}
        role="log"
        aria-live="off"
        aria-label={t.trajectory}
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a scrolling region must be reachable by keyboard
        tabIndex={0}
        onScroll={onScroll}
        // What the reader unfolds must open downwards, not be scrolled away.
        onClickCapture={({ target }) => {
          if ((target as Element).closest("summary, button")) following.current = false;
        }}
      >
        <div ref={watchSize} className="trajectory-entries">
          {log.data.hasOlder && (
            <Button small variant="quiet" icon={ArrowUp} busy={older.isPending} onClick={showEarlier}>
              {t.earlier}
            </Button>
          )}
          <Problem error={older.error} />
          {log.data.entries.map((entry) => (
            <EntryView
              key={entry.seq}
              slug={slug}
              sessionId={sessionId}
              asking={session.status.state === "waiting"}
              entry={entry}
            />
          ))}
          <Problem error={log.error} retry={log.refetch} />
        </div>
      </div>
      {!atEnd && (
        <Button small icon={ArrowDown} onClick={() => scroller.current?.scrollTo(0, scroller.current.scrollHeight)}>
          {t.latest}
        </Button>
      )}
    </div>
  );
}
