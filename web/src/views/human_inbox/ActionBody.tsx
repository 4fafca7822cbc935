import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { MessageBody } from "../../chat/messaging/MessageBody";
import { RichText } from "../../chat/messaging/markdown/RichText";
import { queryFor, useRead, useWrite } from "../../core/api/queries";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Revealed } from "../../core/ui/Exact";
import { Problem } from "../../core/ui/Feedback";
import { plainLine } from "../../engine/sessions/SessionRow";
import { standingOf } from "../../engine/sessions/standing";
import { text as sessionText } from "../../engine/sessions/text";
import type { Action, Row } from "./items";
import { ReplyForm } from "./ReplyForm";
import { repairFor } from "./repair";
import { text } from "./text";

/** An action, with the means to settle it. Each answer goes to the method of the feature that asked. */
export function ActionBody({ row: { item, gone }, action }: { row: Row; action: Action }) {
  const t = useText(text);
  const host = useHostWords();
  const { id, kind, code, summary, outcome, answer } = action;
  const [firstId] = useState(id);
  if (item.message && item.channelId) return <MessageBody message={item.message} channelId={item.channelId} />;
  if (outcome || gone) {
    return (
      <>
        {kind !== "join-request" && (
          <p className="clamp" dir="auto">
            <Revealed value={host(summary)} />
          </p>
        )}
        <p className="hint clamp" role="status">
          {answer ? t.youAnswered(answer) : (t.outcomes[outcome ?? ""] ?? <Gone action={action} />)}
        </p>
      </>
    );
  }
  if (kind === "join-request") return <JoinRequest action={action} />;
  if (kind === "waiting" || kind === "blocked") return <Ask action={action} />;
  const Repair = repairFor(code ?? "");
  return (
    <>
      {Repair ? <Repair action={action} /> : <p className="plain-text">{host(summary)}</p>}
      {id !== firstId && (
        <p className="hint" role="status">
          {t.failedAgain}
        </p>
      )}
    </>
  );
}

/** What failed is not settled while it is only being tried again. */
function Gone({ action: { kind, sessionId } }: { action: Action }) {
  const t = useText(text);
  return kind === "repair" && sessionId ? <Retried sessionId={sessionId} /> : t.settled;
}

function Retried({ sessionId }: { sessionId: string }) {
  const t = useText(text);
  const { standing } = useText(sessionText);
  const { data, error, isFetchedAfterMount } = useQuery({ ...queryFor("sessionDetail", { sessionId }), staleTime: 0 });
  if (error) return t.settled;
  const now = data && isFetchedAfterMount ? standingOf(data.session) : "working";
  if (now === "error" || now === "failed") return t.failedAgain;
  return now === "working" ? t.tryingAgain : now === "asleep" ? t.settled : standing[now];
}

function JoinRequest({ action: { channelId, subject } }: { action: Action }) {
  const t = useText(text);
  const decide = useWrite("channelGroupJoinDecide");
  return (
    <>
      <p>{t.joinDetail}</p>
      <div className="decision-actions">
        {[true, false].map((accept) => (
          <Button
            key={String(accept)}
            small
            variant={accept ? "primary" : "plain"}
            disabled={decide.isPending || decide.isSuccess}
            onClick={() => decide.mutate({ channelId: channelId ?? "", requestId: subject ?? "", accept })}
          >
            {accept ? t.accept : t.decline}
          </Button>
        ))}
      </div>
      <Problem error={decide.error} />
    </>
  );
}

function Ask({ action: { id, slug, sessionId, subject, summary } }: { action: Action }) {
  const t = useText(text);
  const session = { slug, sessionId: sessionId ?? "" };
  const title = useRead("sessionDetail", { sessionId: session.sessionId }).data?.session.title;
  const steer = useWrite("assignmentSteer");
  return (
    <>
      <p className="hint truncate">{title ? plainLine(slug, title) : "\u00a0"}</p>
      <div className="message-body">
        <RichText source={summary} />
      </div>
      <ReplyForm
        draftKey={id}
        label={t.answerAssignment}
        send={(body) => steer.mutateAsync({ ...session, text: body, answerTo: subject })}
      />
    </>
  );
}
