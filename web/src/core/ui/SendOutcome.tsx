import "./outbox.css";
import type { Args, Value } from "../api/types";
import { useHostWords } from "../i18n/host";
import { defineText, useText } from "../i18n/language";
import { Button } from "./Button";

type Verdict = Args<"imSendResolve">["verdict"];

interface SendOutcomeProps {
  send: Pick<Value<"imSend">, "state" | "reason" | "needsHuman">;
  progress?: string;
  /** Where to look for one that may have arrived. */
  advice: string;
  /** Whether one that waits can be taken back. */
  revocable?: boolean;
  busy: boolean;
  onVerdict(verdict: Verdict): void;
}

const TONES = { pending: "info", started: "info", accepted: "good", failed: "danger", unknown: "warning" } as const;

const text = defineText(
  {
    state: {
      pending: "Waiting",
      started: "Sending",
      accepted: "Accepted",
      failed: "Not sent",
      unknown: "May not have arrived",
    },
    verdict: { arrived: "It arrived", "send-again": "Send again", drop: "Don’t send" },
  },
  {
    state: { pending: "等待中", started: "发送中", accepted: "已接收", failed: "未发送", unknown: "可能未送达" },
    verdict: { arrived: "已送达", "send-again": "重新发送", drop: "不再处理" },
  },
);

/** What came of a message or an email in an Outbox, with the means to settle it. */
export function SendOutcome({ send, progress, advice, revocable, busy, onVerdict }: SendOutcomeProps) {
  const t = useText(text);
  const host = useHostWords();
  const { state, reason, needsHuman } = send;
  const verdicts: Verdict[] = [];
  if (needsHuman && state === "unknown") verdicts.push("arrived");
  if (needsHuman) verdicts.push("send-again");
  if (needsHuman || (revocable && state === "pending")) verdicts.push("drop");
  return (
    <>
      <p className="hint">
        <span className="send-state" data-tone={TONES[state]}>
          {t.state[state]}
        </span>
        {progress && ` · ${progress}`}
        {reason && ` · ${host(reason)}`}
      </p>
      {verdicts.length > 0 && (
        <div className="actions send-verdicts">
          {state === "unknown" && <p className="hint">{advice}</p>}
          {verdicts.map((verdict) => (
            <Button key={verdict} small disabled={busy} onClick={() => onVerdict(verdict)}>
              {t.verdict[verdict]}
            </Button>
          ))}
        </div>
      )}
    </>
  );
}
