import "./im.css";
import { useState } from "react";
import { useMoment } from "../agent/schedules/moments";
import { useRead, useWrite } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Loading, Problem } from "../core/ui/Feedback";
import { SendOutcome } from "../core/ui/SendOutcome";
import { type Identity, type Send, usePlatformName } from "./model";
import { text } from "./text";

export function Sends({ identity: { slug, id } }: { identity: Identity }) {
  const { data, error, refetch } = useRead("imSends", { slug });
  if (!data) return <Loading error={error} retry={refetch} />;
  return <SendList sends={data.sends.filter((send) => send.identityId === id)} />;
}

export function SendList({ sends }: { sends: Send[] }) {
  const t = useText(text);
  return (
    <>
      <p className="hint">{sends.length ? t.acceptedMeans : t.noSends}</p>
      {sends.length > 0 && (
        <ul className="list im-rows" aria-label={t.views.sends}>
          {sends.map((send) => (
            <li key={send.id}>
              <SendRow send={send} />
            </li>
          ))}
        </ul>
      )}
    </>
  );
}

export function SendRow({ send }: { send: Send }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const moment = useMoment();
  const [whole, setWhole] = useState(false);
  return (
    <div className="im-send">
      <p className="hint">
        {platformName(send.platform)} · {send.account} · {send.chat}
        {send.threadId && ` · ${t.inThread}`} · {moment(send.at)}
      </p>
      <button type="button" className="im-send-text" aria-expanded={whole} onClick={() => setWhole(!whole)}>
        <span className={whole ? "plain-text" : "clamp"}>{send.text}</span>
      </button>
      <Outcome send={send} />
    </div>
  );
}

export function Outcome({ send }: { send: Send }) {
  const t = useText(text);
  const resolve = useWrite("imSendResolve");
  return (
    <>
      <SendOutcome
        send={send}
        progress={send.parts > 1 ? t.parts(send.partsSent, send.parts) : undefined}
        advice={t.lookInChat}
        busy={resolve.isPending}
        onVerdict={(verdict) => resolve.mutate({ sendId: send.id, verdict })}
      />
      <Problem error={resolve.error} />
    </>
  );
}
