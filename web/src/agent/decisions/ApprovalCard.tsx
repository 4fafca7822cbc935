import { CircleStop, ShieldQuestionMark } from "lucide-react";
import type { CardProps } from "../../app/layout/features";
import { useWrite } from "../../core/api/queries";
import type { Args } from "../../core/api/types";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Exact, Revealed } from "../../core/ui/Exact";
import { Problem } from "../../core/ui/Feedback";
import { CardFrame } from "./CardFrame";
import { text } from "./text";
import { useDecision } from "./useDecision";

type Outcome = Args<"toolApprovalDecide">["outcome"];

const OUTCOMES: Outcome[] = ["allowed-once", "allowed-always-exact", "allowed-always-all", "rejected"];
const ONCE: Outcome[] = ["allowed-once", "rejected"];

export function ApprovalCard({ card, message, channelId }: CardProps<"approval">) {
  const t = useText(text);
  const host = useHostWords();
  const decision = useDecision("toolApprovalDecide", channelId, message.id);
  const { action, detail, format, scopeLabel, onceOnly } = card.approval;
  const { open, outcome, sending } = decision;
  const stop = useWrite("toolApprovalStop");
  return (
    <CardFrame
      icon={ShieldQuestionMark}
      title={t.approval}
      author={message.author}
      sessionId={card.sessionId}
      decision={decision}
    >
      <p>
        <Revealed value={t.mayI(host(action))} />
      </p>
      <Exact
        value={format === "text" ? host(detail) : detail}
        diff={format === "diff"}
        command={format === "command"}
      />
      {open && (
        <div className="decision-actions">
          {(onceOnly ? ONCE : OUTCOMES).map((choice) => (
            <Button
              key={choice}
              small
              variant={choice === "allowed-once" ? "primary" : "plain"}
              disabled={sending !== undefined}
              onClick={() => decision.answer({ outcome: choice })}
            >
              {t.choose[choice]}
            </Button>
          ))}
        </div>
      )}
      {outcome?.running && (
        <div className="decision-actions">
          <Button
            small
            icon={CircleStop}
            busy={stop.isPending}
            onClick={() => stop.mutate({ channelId, messageId: message.id })}
          >
            {t.stopRunning}
          </Button>
          <Problem error={stop.error} />
        </div>
      )}
      {((open && !onceOnly) || outcome?.status === "allowed-always-all") && (
        <p className="hint">
          <Revealed value={t.scope(host(scopeLabel))} />
        </p>
      )}
    </CardFrame>
  );
}
