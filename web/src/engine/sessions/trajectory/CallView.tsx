import { useQuery } from "@tanstack/react-query";
import { Check, CircleAlert, CircleDashed, Hand, Hourglass, LoaderCircle } from "lucide-react";
import { sessionAddress } from "../../../app/layout/route";
import { queryFor } from "../../../core/api/queries";
import type { Schemas } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { Exact, Revealed } from "../../../core/ui/Exact";
import { Loading } from "../../../core/ui/Feedback";
import { Disclosure } from "./Disclosure";
import { text } from "./text";

export interface Place {
  slug: string;
  sessionId: string;
  /** Whether the Session is waiting for a person. A call that has been allowed runs on with no new mark in the log. */
  asking: boolean;
}

type Call = Schemas["StepCall"];

const LOOKS = {
  done: [Check, "good"],
  failed: [CircleAlert, "danger"],
  running: [LoaderCircle, "info"],
  queued: [CircleDashed, "plain"],
  person: [Hand, "warning"],
  session: [Hourglass, "info"],
} as const;

/** The arguments that best say, in a line, what a call does. */
const TELLING = ["command", "pattern", "path", "url", "query", "body", "purpose", "task", "summary", "text"];

function gistOf({ arguments: all }: Call): string {
  const telling = TELLING.map((name) => all.find((each) => each.name === name)).find(Boolean);
  return (telling ?? all[0])?.value.slice(0, 200) ?? "";
}

/** A tool call on one line, which unfolds to its arguments and its result. `current` is the one being run. */
export function CallView({ call, current, slug, sessionId, asking }: Place & { call: Call; current: boolean }) {
  const t = useText(text);
  const { tool, diff, result, parked } = call;
  const doing = asking ? "person" : parked === "session" ? parked : "running";
  const state = result ? (result.error ? "failed" : "done") : current ? doing : "queued";
  const [Icon, tone] = LOOKS[state];
  const summary = (
    <>
      <Icon
        className={state === "running" ? "spin" : undefined}
        role="img"
        aria-hidden={false}
        aria-label={t.call[state]}
      />
      <code>{tool}</code>
      <span className="grow truncate gist">
        <Revealed value={gistOf(call)} />
      </span>
      {(result?.error || state === "person" || state === "session") && (
        <span className="call-state">{result?.error ?? t.call[state]}</span>
      )}
    </>
  );
  return (
    <div className="call">
      <Disclosure summary={summary} tone={tone}>
        <dl>
          {call.arguments.map(({ name, value }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>
                <Exact value={value} />
              </dd>
            </div>
          ))}
          {diff && result?.error && (
            <div>
              <dt>{t.refusedChange}</dt>
              <dd>
                <Exact diff value={diff} />
              </dd>
            </div>
          )}
          {result && (
            <div>
              <dt>{parked ? t.resultAfterWaiting : t.result}</dt>
              <dd>
                <Exact value={result.content} />
                {[...Array(result.images).keys()].map((index) => (
                  <Picture key={index} sessionId={sessionId} seq={result.seq} index={index} />
                ))}
              </dd>
            </div>
          )}
        </dl>
      </Disclosure>
      {/* A change that was refused did not happen, and must not look as if it had. */}
      {diff && !result?.error && <Exact diff value={diff} />}
      {call.sessionId && (
        <a className="link" href={sessionAddress(slug, call.sessionId)}>
          {t.openSession}
        </a>
      )}
    </div>
  );
}

function Picture(args: { sessionId: string; seq: number; index: number }) {
  const t = useText(text);
  const { data, error, refetch } = useQuery({ ...queryFor("sessionImage", args), gcTime: 0 });
  if (!data) return <Loading error={error} retry={refetch} />;
  return <img src={`data:${data.mediaType};base64,${data.data}`} alt={t.picture} />;
}
