import "./activity.css";
import { ChevronRight, CircleStop, Hand, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { channelAddress } from "../../app/layout/route";
import { ModelButtons } from "../../bots/plans/ModelButtons";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot, BotActivity } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice, Problem } from "../../core/ui/Feedback";
import { SessionRow } from "../../engine/sessions/SessionRow";
import { useActivity } from "./activity";
import { text } from "./text";
import { useLiveSessions, useTurnMessage } from "./useLiveSessions";

/** What a Bot is doing now. It keeps its height when empty, so the conversation does not bounce. */
export function WorkingRow({ bot }: { bot: Bot }) {
  const t = useText(text);
  const activity = useActivity(bot.slug);
  const card = useRead("decisionsPending", { slug: bot.slug }).data?.decisions[0];
  if (card && !isInTurn(activity)) {
    return (
      <div className="working-row" data-tone="warning">
        <span className="working-dots" aria-hidden>
          <Hand />
        </span>
        <span className="truncate">{t.waiting(bot.displayName)}</span>
        <a className="link" href={channelAddress(card.channelId, card.messageId)}>
          {t.show}
        </a>
      </div>
    );
  }
  return isAtWork(activity) ? <Doing bot={bot} activity={activity} /> : <div className="working-row" />;
}

function isInTurn(activity?: BotActivity): boolean {
  return activity?.orchestrator?.state === "thinking" || activity?.orchestrator?.state === "working";
}

export function isAtWork(activity?: BotActivity): activity is BotActivity {
  return isInTurn(activity) || Boolean(activity?.assignments);
}

/** One line, which unfolds to the Sessions behind it. */
export function Doing({ bot: { slug, displayName }, activity }: { bot: Bot; activity: BotActivity }) {
  const t = useText(text);
  const [open, setOpen] = useState(false);
  const sessions = useLiveSessions(slug, open);
  const stop = useWrite("turnStop");
  const { orchestrator: turn, assignments, subagents, toolKind } = activity;
  const retrying = turn?.code === "retrying";
  const reason = useTurnMessage(slug, retrying ? turn.code : undefined);
  const inTurn = isInTurn(activity);
  const asks = !inTurn && activity.state === "waiting";
  const doing = turn?.code === "compacting" ? "compacting" : turn?.state === "thinking" ? "thinking" : "working";
  const line = [
    t[retrying ? "retrying" : asks ? "waiting" : doing](displayName),
    !retrying && doing === "working" && toolKind && t.toolKind[toolKind],
    assignments > 0 && t.assignments(assignments),
    subagents && t.subagents(subagents),
  ]
    .filter(Boolean)
    .join(" · ");
  return (
    <>
      <div className="working-row" data-tone={retrying || asks ? "warning" : "info"}>
        <span className="working-dots" aria-hidden>
          {asks ? <Hand /> : [0, 1, 2].map((dot) => <i key={dot} />)}
        </span>
        <button type="button" className="working-line" title={line} aria-expanded={open} onClick={() => setOpen(!open)}>
          <span className="truncate">{line}</span>
          <ChevronRight />
        </button>
        {inTurn && (
          <Button small variant="quiet" icon={CircleStop} busy={stop.isPending} onClick={() => stop.mutate({ slug })}>
            {t.stop}
          </Button>
        )}
        <Problem error={stop.error} />
      </div>
      {reason && <RetryReason slug={slug} reason={reason} />}
      {sessions.length > 0 && (
        <ul className="list working-sessions">
          {sessions.map((session) => (
            <SessionRow key={session.sessionId} session={session} />
          ))}
        </ul>
      )}
    </>
  );
}

function RetryReason({ slug, reason }: { slug: string; reason: string }) {
  const t = useText(text);
  const retry = useWrite("turnRetry");
  const actions = (
    <span className="inline">
      <ModelButtons slug={slug} />
      <Button small busy={retry.isPending} onClick={() => retry.mutate({ slug })}>
        {t.tryNow}
      </Button>
    </span>
  );
  return (
    <div className="working-reason">
      <Notice tone="warning" icon={TriangleAlert} action={actions}>
        <HostWords>{reason}</HostWords>
      </Notice>
      <Problem error={retry.error} />
    </div>
  );
}
