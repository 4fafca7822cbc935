import { useMoment } from "../../agent/schedules/moments";
import { useRead, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Problem } from "../../core/ui/Feedback";
import { SendOutcome } from "../../core/ui/SendOutcome";
import { text } from "./text";

/** A Bot's emails in the Outbox, or only one of them. */
export default function MailSends({ slug, only }: { slug: string; only?: string }) {
  const t = useText(text);
  const { data, error } = useRead("mailSends", { slug });
  const sends = data?.sends.filter(({ id }) => !only || id === only) ?? [];
  if (!sends.length) return <Problem error={error} />;
  return (
    <ul className={only ? "list" : "list boxed"} aria-label={t.outbox}>
      {sends.map((send) => (
        <MailSend key={send.id} send={send} />
      ))}
    </ul>
  );
}

export function MailSend({ send }: { send: Schemas["MailSend"] }) {
  const t = useText(text);
  const moment = useMoment();
  const resolve = useWrite("mailSendResolve");
  return (
    <li>
      <p className="hint">
        {t.emailTo(send.recipients.join(", "))} · {moment(send.approvedAt)}
      </p>
      <p dir="auto">{send.subject}</p>
      <SendOutcome
        send={send}
        advice={t.askRecipient}
        revocable
        busy={resolve.isPending}
        onVerdict={(verdict) => resolve.mutate({ sendId: send.id, verdict })}
      />
      <Problem error={resolve.error} />
    </li>
  );
}
