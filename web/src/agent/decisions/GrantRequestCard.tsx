import { FolderKey, FolderOpen, TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { CardProps } from "../../app/layout/features";
import { useBot } from "../../bots/identity/useBot";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Revealed } from "../../core/ui/Exact";
import { Notice, Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { CardFrame } from "./CardFrame";
import { text } from "./text";
import { useDecision } from "./useDecision";

const FolderPicker = lazy(() => import("../../bots/access/FolderPicker"));

export function GrantRequestCard({ card, message, channelId }: CardProps<"grant-request">) {
  const t = useText(text);
  const { author } = message;
  const bot = useBot(author.kind === "bot" ? author.slug : undefined);
  const decision = useDecision("grantRequestResolve", channelId, message.id);
  const [picking, setPicking] = useState(false);
  const create = useWrite("grantCreate");
  const { path, forWriting, holdsHome } = card;
  const sending = decision.sending !== undefined || create.isPending;
  const folder = decision.outcome?.answers?.[0] ?? path;

  function grant(readOnly: boolean) {
    if (!bot || !path) return;
    create.mutate(
      { slug: bot.slug, path, readOnly },
      { onSuccess: (made) => decision.answer({ grantId: made.grant.id }) },
    );
  }

  return (
    <CardFrame icon={FolderKey} title={t.grantRequest} author={author} sessionId={card.sessionId} decision={decision}>
      <p className="plain-text" dir="auto">
        {card.reason}
      </p>
      {folder && (
        <p className="decision-answer">
          <code>
            <Revealed value={folder} />
          </code>
        </p>
      )}
      {decision.open && holdsHome && (
        <Notice tone="warning" icon={TriangleAlert}>
          {t.holdsHome}
        </Notice>
      )}
      {decision.open && <Problem error={create.error} />}
      {decision.open && (
        <div className="decision-actions">
          {path && (
            <Button small variant="primary" disabled={sending} onClick={() => grant(false)}>
              {forWriting ? t.makeWritable : t.grantWritable}
            </Button>
          )}
          {path && !forWriting && (
            <Button small disabled={sending} onClick={() => grant(true)}>
              {t.grantReadOnly}
            </Button>
          )}
          <Button
            small
            variant={path ? "plain" : "primary"}
            icon={FolderOpen}
            disabled={sending}
            onClick={() => setPicking(true)}
          >
            {path ? t.chooseAnother : t.chooseFolder}
          </Button>
          <Button small disabled={sending} onClick={() => decision.answer({})}>
            {t.decline}
          </Button>
        </div>
      )}
      {picking && decision.open && bot && (
        <FolderPicker
          bot={bot}
          onGranted={(grant) => decision.answer({ grantId: grant.id })}
          onClose={() => setPicking(false)}
        />
      )}
    </CardFrame>
  );
}
