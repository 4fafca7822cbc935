import { Fragment, useEffect, useState } from "react";
import { RichText } from "../../chat/messaging/markdown/RichText";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { text as sessionText } from "../../engine/sessions/text";
import type { Action } from "./items";
import { text } from "./text";
import { useFresh } from "./useFresh";

const FIRST = 2;
const MOST = 100;

/** What an Assignment reported before and after it asked, and what the Human answered. */
export function Reports({ ask: { slug, sessionId, subject }, shownAbove }: { ask: Action; shownAbove: boolean }) {
  const t = useText(text);
  const format = useText(formats);
  const states = useText(sessionText).standing;
  const [limit, setLimit] = useState(FIRST);
  const args = { slug, sessionId: sessionId ?? "", around: subject, limit };
  const { data, error, refetch } = useFresh("assignmentReports", args);
  useEffect(
    () => on("assignments/changed", (changed) => changed.slug === slug && refresh("assignmentReports")),
    [slug],
  );
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="inbox-context">
      {data.reports.map(({ id, state, summary, at, answer }) => (
        <Fragment key={id}>
          <div className="inbox-line" aria-current={id === subject || undefined}>
            <p className="inline">
              <strong>{state === "waiting-human" ? t.askedYou : states[state]}</strong>
              <time className="hint" dateTime={at} title={format.full(at)}>
                {format.recent(at)}
              </time>
            </p>
            {id === subject && shownAbove ? (
              <p className="hint">{t.thisCard}</p>
            ) : (
              <div className="message-body">
                <RichText source={summary} />
              </div>
            )}
          </div>
          {answer && (
            <div className="inbox-line">
              <strong>{t.you}</strong>
              <p className="plain-text" dir="auto">
                {answer}
              </p>
            </div>
          )}
        </Fragment>
      ))}
      {data.hasMore && limit < MOST && (
        <Button small variant="quiet" onClick={() => setLimit(Math.min(limit * 4, MOST))}>
          {t.moreReports}
        </Button>
      )}
    </div>
  );
}
