import { RotateCw, TriangleAlert } from "lucide-react";
import type { CardProps } from "../../../app/layout/features";
import { ModelButtons } from "../../../bots/plans/ModelButtons";
import { useWrite } from "../../../core/api/queries";
import { HostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Problem } from "../../../core/ui/Feedback";
import { useFailureRow } from "../../../views/activity/activity";
import { dmId } from "../../roster/entries";
import { useBotName } from "../authors";
import { text } from "../text";

/** A Turn that failed. Retry is offered until its Bot begins another. */
export function FailureCard({ card: { botSlug, code }, message, channelId }: CardProps<"failure">) {
  const t = useText(text);
  const name = useBotName(botSlug);
  const open = useFailureRow(botSlug).messageId === message.id;
  const lead = channelId === dmId(botSlug) ? undefined : t.couldNotAnswer(name);
  return <Failure slug={botSlug} code={code} lead={lead} reason={message.body} open={open} />;
}

interface FailureProps {
  slug: string;
  code?: string;
  lead?: string;
  reason: string;
  open: boolean;
}

export function Failure({ slug, code, lead, reason, open }: FailureProps) {
  const t = useText(text);
  const retry = useWrite("turnRetry");
  return (
    <>
      <div className="notice" data-tone={open ? "danger" : "plain"}>
        <TriangleAlert />
        <div className="plain-text">
          {lead && <strong>{lead} </strong>}
          <HostWords>{reason}</HostWords>
        </div>
        {open && (
          <span className="inline">
            <ModelButtons slug={slug} code={code} />
            <Button small icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate({ slug })}>
              {t.retry}
            </Button>
          </span>
        )}
      </div>
      <Problem error={retry.error} />
    </>
  );
}
