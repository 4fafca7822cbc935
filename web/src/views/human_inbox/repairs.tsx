import { RotateCw } from "lucide-react";
import { CapNotice } from "../../agent/usage/CapNotice";
import { dmAddress, sessionAddress } from "../../app/layout/route";
import { Failure } from "../../chat/messaging/cards/FailureCard";
import { useWrite } from "../../core/api/queries";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import type { Action } from "./items";
import type { Repairs } from "./repair";
import { text } from "./text";

function FailedTurn({ action: { slug, failure, summary } }: { action: Action }) {
  return <Failure slug={slug} code={failure ?? undefined} reason={summary} open />;
}

function FailedAssignment({ action: { slug, sessionId, summary } }: { action: Action }) {
  const t = useText(text);
  const retry = useWrite("assignmentSteer");
  const session = { slug, sessionId: sessionId ?? "" };
  return (
    <>
      <p className="plain-text">
        <HostWords>{summary}</HostWords>
      </p>
      <div className="decision-actions">
        <Button
          small
          icon={RotateCw}
          busy={retry.isPending}
          onClick={() => retry.mutate({ ...session, text: t.tryAgain })}
        >
          {t.retry}
        </Button>
        <a className="button" data-variant="quiet" data-small href={sessionAddress(slug, session.sessionId)}>
          {t.openAssignment}
        </a>
      </div>
      <Problem error={retry.error} />
    </>
  );
}

function Restored({ action }: { action: Action }) {
  const t = useText(text);
  return (
    <p>
      {t.restored}{" "}
      <a className="link" href={dmAddress(action.slug)}>
        {t.openBot}
      </a>
    </p>
  );
}

export const repairs: Repairs = {
  "turn-failed": FailedTurn,
  "assignment-failed": FailedAssignment,
  "spend-cap": ({ action }) => <CapNotice slug={action.slug} />,
  restored: Restored,
};
