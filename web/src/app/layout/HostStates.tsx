/** What the app shows when it cannot talk to a healthy Host. */

import { Database, LockKeyhole, TriangleAlert, WifiOff } from "lucide-react";
import { cameBySpentLink } from "../../core/api/browserKey";
import { offline, reconnect } from "../../core/api/stream";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { CopyButton } from "../../core/ui/CopyButton";
import { Notice, Placeholder } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { useStore } from "../../core/ui/store";
import { text } from "./text";

const PasteLink = lazy(() => import("../operations/PasteLink"));

export function SignedOut() {
  const t = useText(text);
  return (
    <Placeholder icon={LockKeyhole} title={t.signedOut}>
      {cameBySpentLink && (
        <Notice tone="warning" icon={TriangleAlert}>
          {t.spentLink}
        </Notice>
      )}
      <p>{t.signedOutDetail}</p>
      <StartCommand />
      <PasteLink />
    </Placeholder>
  );
}

export function HostDown() {
  const t = useText(text);
  return (
    <Placeholder icon={WifiOff} title={t.unreachable}>
      <p>{t.unreachableDetail}</p>
      <StartCommand />
    </Placeholder>
  );
}

export function Recovery({ reason, advice }: { reason: string; advice: string }) {
  const t = useText(text);
  return (
    <Placeholder icon={Database} title={t.recovery}>
      <p>{t.recoveryDetail}</p>
      <Notice tone="danger" icon={TriangleAlert}>
        <HostWords>{reason}</HostWords>
      </Notice>
      <p>
        <HostWords>{advice}</HostWords>
      </p>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Placeholder>
  );
}

export function Crashed() {
  const t = useText(text);
  return (
    <Placeholder icon={TriangleAlert} title={t.crashed}>
      <p>{t.crashedDetail}</p>
      <Button onClick={() => location.reload()}>{t.reload}</Button>
    </Placeholder>
  );
}

export function OfflineBar() {
  const t = useText(text);
  if (!useStore(offline)) return null;
  const action = (
    <Button small onClick={() => reconnect()}>
      {t.reconnect}
    </Button>
  );
  return (
    <div className="offline-bar">
      <Notice tone="warning" icon={WifiOff} action={action}>
        {t.offline}
      </Notice>
    </div>
  );
}

function StartCommand() {
  const t = useText(text);
  return (
    <div className="code-line">
      <code>botharness</code>
      <CopyButton value="botharness" label={t.copyCommand} />
    </div>
  );
}
