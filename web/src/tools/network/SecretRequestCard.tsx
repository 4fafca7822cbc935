import { KeyRound } from "lucide-react";
import { CardFrame } from "../../agent/decisions/CardFrame";
import { useDecision } from "../../agent/decisions/useDecision";
import type { CardProps } from "../../app/layout/features";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { SecretForm } from "./SecretForm";
import { text } from "./text";

export function SecretRequestCard({ card, message, channelId }: CardProps<"secret-request">) {
  const t = useText(text);
  const { author } = message;
  const decision = useDecision("secretRequestDecline", channelId, message.id);
  return (
    <CardFrame icon={KeyRound} title={t.request} author={author} sessionId={card.sessionId} decision={decision}>
      <p className="plain-text" dir="auto">
        {card.reason}
      </p>
      {decision.open && author.kind === "bot" ? (
        <SecretForm slug={author.slug} asked={card}>
          <Button small disabled={decision.sending !== undefined} onClick={() => decision.answer({})}>
            {t.decline}
          </Button>
        </SecretForm>
      ) : (
        <p className="decision-answer">
          <code>{card.name}</code> {decision.outcome?.answers?.join(", ")}
        </p>
      )}
    </CardFrame>
  );
}
