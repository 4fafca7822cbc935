import { useState } from "react";
import { useMoment } from "../../agent/schedules/moments";
import { usePublicOrigin } from "../../app/operations/origin";
import { call } from "../../core/api/client";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Confirm } from "../../core/ui/Confirm";
import { CopyButton } from "../../core/ui/CopyButton";
import { Dialog } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { text } from "./text";

export default function WebhookEntry({ bot: { slug, displayName } }: { bot: Bot }) {
  const t = useText(text);
  const moment = useMoment();
  const origin = usePublicOrigin();
  const { data, error, refetch } = useRead("webhook", { slug });
  const create = useWrite("webhookCreate");
  const [asking, setAsking] = useState<"replace" | "revoke">();
  const last = data?.webhook?.lastDeliveryAt;
  return (
    <>
      {!data && <Loading error={error} retry={refetch} />}
      {data && <p className="hint">{last ? t.last(moment(last)) : data.webhook ? t.unused : t.none(displayName)}</p>}
      {data && (
        <div className="inline">
          <Button
            small
            busy={create.isPending}
            onClick={() => (data.webhook ? setAsking("replace") : create.mutate({ slug }))}
          >
            {data.webhook ? t.replace : t.create}
          </Button>
          {data.webhook && (
            <Button small onClick={() => setAsking("revoke")}>
              {t.revoke}
            </Button>
          )}
        </div>
      )}
      {!asking && <Problem error={create.error} />}
      {asking && (
        <Confirm
          title={t.confirm[asking]}
          detail={t.consequence}
          action={t[asking]}
          run={() => (asking === "revoke" ? call("webhookRevoke", { slug }) : create.mutateAsync({ slug }))}
          onClose={() => setAsking(undefined)}
        />
      )}
      {create.data && <Issued url={origin + create.data.path} onClose={create.reset} />}
    </>
  );
}

function Issued({ url, onClose }: { url: string; onClose(): void }) {
  const t = useText(text);
  const example = `curl -d 'The build passed' '${url}'`;
  return (
    <Dialog title={t.issued} onClose={onClose}>
      <div className="form">
        <p>{t.once}</p>
        <div className="code-line">
          <code>{url}</code>
          <CopyButton value={url} label={t.copy} />
        </div>
        <div className="field">
          <h3>{t.example}</h3>
          <div className="code-line">
            <code>{example}</code>
            <CopyButton value={example} label={t.copyExample} />
          </div>
        </div>
        <p className="hint">{t.untrusted}</p>
      </div>
    </Dialog>
  );
}
