import "./operations.css";
import { CircleCheck, Download } from "lucide-react";
import { type ReactNode, useState } from "react";
import { address } from "../../core/api/client";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Confirm } from "../../core/ui/Confirm";
import { CopyButton } from "../../core/ui/CopyButton";
import { Notice, Problem } from "../../core/ui/Feedback";
import { usePublicOrigin } from "./origin";
import { text } from "./text";

const LOOPBACK = /\/\/(localhost|127\.[\d.]+|\[::1\])(:|$)/;

export default function HostSection() {
  const t = useText(text);
  const origin = usePublicOrigin();
  const link = useWrite("loginLink");
  const signOut = useWrite("signOutOthers");
  const signOutHere = useWrite("signOut");
  const rotate = useWrite("tokenRotate");
  const [asking, setAsking] = useState(false);
  const isLocal = LOOPBACK.test(origin);
  const linkHint = isLocal ? t.localLinkHint : t.linkHint;
  return (
    <div className="host-settings">
      <Part title={t.browsers} hint={t.browsersHint}>
        <div className="inline">
          <Button
            busy={link.isPending}
            onClick={() => link.mutate(isLocal ? {} : { origin }, { onSuccess: signOut.reset })}
          >
            {t.newLink}
          </Button>
          <Button busy={signOut.isPending} onClick={() => signOut.mutate({}, { onSuccess: link.reset })}>
            {t.signOutOthers}
          </Button>
          <Button
            busy={signOutHere.isPending}
            onClick={() => signOutHere.mutate({}, { onSuccess: () => location.reload() })}
          >
            {t.signOut}
          </Button>
        </div>
        {link.data?.qrCode && <img className="qr-code" src={link.data.qrCode} alt={t.qrCode} />}
        {link.data && <Shown value={origin + link.data.path} label={t.copyLink} hint={linkHint} />}
        {signOut.isSuccess && (
          <Notice tone="good" icon={CircleCheck}>
            {t.signedOutOthers}
          </Notice>
        )}
        <Problem error={link.error ?? signOut.error ?? signOutHere.error} />
      </Part>
      <Part title={t.token} hint={t.tokenHint}>
        <div className="inline">
          <Button busy={rotate.isPending} onClick={() => setAsking(true)}>
            {t.rotate}
          </Button>
        </div>
        {rotate.data && <Shown value={rotate.data.token} label={t.copyToken} hint={t.rotated} />}
      </Part>
      <Part title={t.diagnostics} hint={t.diagnosticsHint}>
        <div className="inline">
          <a className="button" data-variant="plain" href={address("diagnostics")} download>
            <Download />
            {t.download}
          </a>
        </div>
      </Part>
      {asking && (
        <Confirm
          title={t.confirmRotate}
          detail={t.rotateConsequence}
          action={t.replace}
          run={() => rotate.mutateAsync({}, { onSuccess: link.reset })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function Part({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <section className="form">
      <div>
        <h3>{title}</h3>
        <p className="hint">{hint}</p>
      </div>
      {children}
    </section>
  );
}

function Shown({ value, label, hint }: { value: string; label: string; hint: string }) {
  return (
    <>
      <div className="code-line">
        <code>{value}</code>
        <CopyButton value={value} label={label} />
      </div>
      <p className="hint" role="status">
        {hint}
      </p>
    </>
  );
}
