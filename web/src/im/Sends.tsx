import "./im.css";
import { useState } from "react";
import { useMoment } from "../agent/schedules/moments";
import { useRead, useWrite } from "../core/api/queries";
import { useHostWords } from "../core/i18n/host";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Loading, Problem } from "../core/ui/Feedback";
import { type Identity, SEND_TONES, type Send, usePlatformName } from "./model";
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
  const host = useHostWords();
  const { id: sendId, state, parts, partsSent, reason } = send;
  const resolve = useWrite("imSendResolve");
  const verdicts =
    state === "unknown" ? (["arrived", "send-again", "drop"] as const) : (["send-again", "drop"] as const);
  return (
    <>
      <p className="hint">
        <span className="im-state" data-tone={SEND_TONES[state]}>
          {t.state[state]}
        </span>
        {parts > 1 && ` · ${t.parts(partsSent, parts)}`}
        {reason && ` · ${host(reason)}`}
      </p>
      {send.needsHuman && (
        <div className="actions im-verdicts">
          {state === "unknown" && <p className="hint">{t.lookInChat}</p>}
          {verdicts.map((verdict) => (
            <Button
              key={verdict}
              small
              disabled={resolve.isPending}
              onClick={() => resolve.mutate({ sendId, verdict })}
            >
              {t.verdict[verdict]}
            </Button>
          ))}
        </div>
      )}
      <Problem error={resolve.error} />
    </>
  );
}
