import { Trash2 } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { MailSend } from "./MailSends";
import { text } from "./text";

export function AccountRow({ account }: { account: Schemas["AccountSummary"] }) {
  const t = useText(text);
  const { id: accountId, kind, name, problem, enabledFor, unsent } = account;
  const bots = useRead("list", {}).data?.bots ?? [];
  const enable = useWrite("accountEnable");
  const remove = useWrite("accountRemove");
  const [confirming, setConfirming] = useState(false);
  const [unused] = useState(enabledFor.length === 0);
  return (
    <li aria-label={name}>
      <div className="inline">
        <strong className="truncate">{name}</strong>
        <span className="grow hint">{t.kinds[kind]}</span>
        <IconButton
          icon={Trash2}
          label={t.removeNamed(name)}
          aria-expanded={confirming}
          onClick={() => setConfirming(!confirming)}
        />
      </div>
      {confirming && (
        <>
          <p role="status">{unsent ? t.settleFirst : t.removeWarning}</p>
          {unsent && (
            <ul className="list boxed" aria-label={t.outbox}>
              {unsent.map((send) => (
                <MailSend key={send.id} send={send} />
              ))}
            </ul>
          )}
          <div className="actions">
            <Button small onClick={() => setConfirming(false)}>
              {t.cancel}
            </Button>
            <Button
              small
              variant="danger"
              disabled={!!unsent}
              busy={remove.isPending}
              onClick={() => remove.mutate({ accountId })}
            >
              {t.remove}
            </Button>
          </div>
        </>
      )}
      {problem && (
        <p role="status">
          {t.notWatched} <HostWords>{problem}</HostWords>
        </p>
      )}
      <details open={unused}>
        <summary className="hint">{t.usedBy(enabledFor.length)}</summary>
        {bots.map(({ slug, displayName }) => (
          <Switch
            key={slug}
            label={displayName}
            checked={enabledFor.includes(slug)}
            onChange={(enabled) => enable.mutate({ slug, accountId, enabled })}
          />
        ))}
      </details>
      <Problem error={enable.error ?? remove.error} />
    </li>
  );
}
