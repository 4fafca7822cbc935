import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { channelAddress } from "../../app/layout/route";
import { useAuthorName } from "../../chat/messaging/authors";
import { MessageBody } from "../../chat/messaging/MessageBody";
import { queryFor, refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import type { Message } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { text } from "./text";

const FIRST = 3;
const MOST = 200;

interface ContextProps {
  channelId: string;
  messageId: string;
  /** The row already shows this message, so here a line marks its place. */
  shownAbove: boolean;
}

/** The messages around one. Looking at them marks nothing as read. */
export function Context({ channelId, messageId, shownAbove }: ContextProps) {
  const t = useText(text);
  const [limit, setLimit] = useState(FIRST);
  const { data, error, refetch } = useQuery({
    ...queryFor("channelTimeline", { channelId, around: messageId, limit }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  useEffect(() => on("channel/touched", (touched) => refresh("channelTimeline", touched)), []);
  if (!data) return <Loading error={error} retry={refetch} />;
  const { entries, hasOlder, hasNewer } = data.page;
  return (
    <div className="inbox-context">
      {entries.map((message) => (
        <Line
          key={message.id}
          message={message}
          channelId={channelId}
          current={message.id === messageId}
          instead={message.id === messageId && shownAbove ? t.thisCard : undefined}
        />
      ))}
      {(hasOlder || hasNewer) && limit < MOST && (
        <Button small variant="quiet" onClick={() => setLimit(Math.min(limit * 3, MOST))}>
          {t.moreContext}
        </Button>
      )}
    </div>
  );
}

/** The messages before it may be long enough to push it off the screen. */
function reveal(line: HTMLElement | null): void {
  line?.scrollIntoView({ block: "nearest" });
}

function Line(props: { message: Message; channelId: string; current: boolean; instead?: string }) {
  const { message, channelId, current, instead } = props;
  const format = useText(formats);
  return (
    <div className="inbox-line" aria-current={current || undefined} ref={current && !instead ? reveal : undefined}>
      <p className="inline">
        <strong className="truncate">{useAuthorName(message.author, channelId)}</strong>
        <a className="hint" href={channelAddress(channelId, message.id)} title={format.full(message.at)}>
          {format.recent(message.at)}
        </a>
      </p>
      {instead ? <p className="hint">{instead}</p> : <MessageBody message={message} channelId={channelId} />}
    </div>
  );
}
