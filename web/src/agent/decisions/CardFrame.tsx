import { Ban, CircleCheck, CircleMinus, CircleStop, Hand, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import type { CardProps } from "../../app/layout/features";
import { sessionAddress } from "../../app/layout/route";
import { useText } from "../../core/i18n/language";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";
import type { Decision } from "./useDecision";

const LOOKS: Record<string, [LucideIcon, string]> = {
  pending: [Hand, "warning"],
  rejected: [Ban, "danger"],
  stopped: [CircleStop, "plain"],
  cancelled: [CircleMinus, "plain"],
};

interface CardFrameProps {
  icon: LucideIcon;
  title: string;
  author: CardProps["message"]["author"];
  sessionId: string;
  decision: Decision;
  children: ReactNode;
}

/** What every card has: its kind, how it stands, and a link to the Session that asked. */
export function CardFrame({ icon: Icon, title, author, sessionId, decision, children }: CardFrameProps) {
  const t = useText(text);
  const status = decision.outcome?.stopped ? "stopped" : decision.outcome?.status;
  const [StatusIcon, tone] = LOOKS[status ?? "cancelled"] ?? [CircleCheck, "good"];
  return (
    <fieldset className="decision" aria-label={title} data-tone={tone} data-open={decision.open}>
      <div className="decision-head">
        <Icon />
        <strong>{title}</strong>
        {author.kind === "bot" && (
          <a className="link" href={sessionAddress(author.slug, sessionId)}>
            {t.session}
          </a>
        )}
        <span role="status">
          {status && <StatusIcon />}
          {status && t.status[status]}
        </span>
      </div>
      {children}
      {decision.lostRace && <p className="hint">{t.lostRace}</p>}
      <Problem error={decision.error} retry={decision.retry} />
    </fieldset>
  );
}
