import { ShieldOff, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Notice, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";

/** Turning it off takes one click. Turning it on takes reading the warning. */
export function FullAccess({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { slug } = bot;
  const { data, error, refetch } = useRead("assignmentAccessGet", { slug });
  const set = useWrite("assignmentAccessSet");
  const [asking, setAsking] = useState(false);
  if (!data) return <Problem error={error} retry={refetch} />;
  const isOn = data.mode === "danger-full-access";
  return (
    <>
      <Switch
        label={t.fullAccess}
        checked={isOn}
        onChange={(on) => (on ? setAsking(true) : set.mutate({ slug, mode: "workspace-write" }))}
      />
      {isOn && (
        <Notice tone="warning" icon={ShieldOff}>
          {t.fullAccessIsOn}
        </Notice>
      )}
      <Problem error={set.error} />
      {asking && <Warning bot={bot} onClose={() => setAsking(false)} />}
    </>
  );
}

function Warning({ bot, onClose }: { bot: Bot; onClose(): void }) {
  const t = useText(text);
  const set = useWrite("assignmentAccessSet");
  const [understood, setUnderstood] = useState(false);
  return (
    <Dialog title={t.giveFullAccess(bot.displayName)} onClose={onClose}>
      <div className="form">
        <Notice tone="danger" icon={TriangleAlert}>
          {t.fullAccessRisk}
        </Notice>
        <p>{t.fullAccessReach}</p>
        <label className="acknowledge">
          <input type="checkbox" checked={understood} onChange={(event) => setUnderstood(event.target.checked)} />
          {t.understood}
        </label>
        <Problem error={set.error} />
        <DialogActions>
          <Button
            variant="danger"
            busy={set.isPending}
            disabled={!understood}
            onClick={() =>
              set.mutate({ slug: bot.slug, mode: "danger-full-access", acknowledgeRisk: true }, { onSuccess: onClose })
            }
          >
            {t.turnOn}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
