import { CircleAlert, KeyRound, Pause, Play, TriangleAlert, Unlink } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../core/api/queries";
import { HostWords } from "../core/i18n/host";
import { useText } from "../core/i18n/language";
import { Button, IconButton } from "../core/ui/Button";
import { Notice, Problem } from "../core/ui/Feedback";
import { Credentials } from "./Connect";
import { HEALTH_TONES, type Identity, type Platform } from "./model";
import { text } from "./text";

export function Connection(props: { identity: Identity; platform: Platform; onUnbound(): void }) {
  const t = useText(text);
  const { id: identityId, slug, account, health, settings } = props.identity;
  const [open, setOpen] = useState<"credentials" | "unbind">();
  const pause = useWrite("imPause");
  const resume = useWrite("imResume");
  const unbind = useWrite("imUnbind");
  const toggle = (panel: typeof open) => ({
    "aria-expanded": open === panel,
    onClick: () => setOpen(open === panel ? undefined : panel),
  });
  const off = health.status === "paused" || health.status === "stopped";
  return (
    <div className="im-connection">
      <div className="inline">
        <div className="grow">
          <strong>{[account.name, account.workspace].filter(Boolean).join(" · ")}</strong>
          <p className="im-state" data-tone={HEALTH_TONES[health.status]} role="status">
            {t.health[health.status]}
          </p>
        </div>
        <Button small icon={off ? Play : Pause} onClick={() => (off ? resume : pause).mutate({ identityId })}>
          {health.status === "stopped" ? t.tryAgain : off ? t.resume : t.pause}
        </Button>
        <IconButton icon={KeyRound} label={t.replaceCredentials} {...toggle("credentials")} />
        <IconButton icon={Unlink} label={t.unbind} {...toggle("unbind")} />
      </div>
      {health.reason && (
        <Notice tone={health.status === "stopped" ? "danger" : "warning"} icon={CircleAlert}>
          <HostWords>{health.reason}</HostWords>
        </Notice>
      )}
      {account.warnings?.map((warning) => (
        <Notice key={warning} tone="warning" icon={TriangleAlert}>
          <HostWords>{warning}</HostWords>
        </Notice>
      ))}
      {open === "credentials" && (
        <Credentials
          slug={slug}
          platform={props.platform}
          known={settings}
          replaces={identityId}
          onBound={() => setOpen(undefined)}
        />
      )}
      {open === "unbind" && (
        <div className="inline">
          <p className="grow">{t.unbindWarning}</p>
          <Button
            small
            variant="danger"
            busy={unbind.isPending}
            onClick={() => unbind.mutate({ identityId }, { onSuccess: props.onUnbound })}
          >
            {t.unbindNow}
          </Button>
        </div>
      )}
      <Problem error={pause.error ?? resume.error ?? unbind.error} />
    </div>
  );
}
