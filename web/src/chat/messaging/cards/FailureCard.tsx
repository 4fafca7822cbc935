import { RotateCw, TriangleAlert } from "lucide-react";
import type { CardProps } from "../../../app/layout/features";
import { openSettings } from "../../../app/settings/preferences";
import { useWrite } from "../../../core/api/queries";
import { HostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Problem } from "../../../core/ui/Feedback";
import { text } from "../text";

/** A Turn that failed. Retry is offered until the conversation moves on. */
export function FailureCard({ card, message, newest }: CardProps<"failure">) {
  const t = useText(text);
  const retry = useWrite("turnRetry");
  return (
    <>
      <div className="notice" data-tone={newest ? "danger" : "plain"}>
        <TriangleAlert />
        <div className="plain-text">
          <HostWords>{message.body}</HostWords>
        </div>
        {newest && (
          <span className="inline">
            <Button small variant="quiet" onClick={() => openSettings.set("model")}>
              {t.modelSettings}
            </Button>
            <Button small icon={RotateCw} busy={retry.isPending} onClick={() => retry.mutate({ slug: card.botSlug })}>
              {t.retry}
            </Button>
          </span>
        )}
      </div>
      <Problem error={retry.error} />
    </>
  );
}
