import { useQuery } from "@tanstack/react-query";
import { Brain, CircleAlert, CircleStop, Info, ScrollText, Shrink } from "lucide-react";
import { memo, useState } from "react";
import { text as inboxText } from "../../../chat/inbox/text";
import { RichText } from "../../../chat/messaging/markdown/RichText";
import { call } from "../../../core/api/client";
import type { Schemas } from "../../../core/api/types";
import { formats } from "../../../core/i18n/formats";
import { HostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Problem } from "../../../core/ui/Feedback";
import { CallView, type Place } from "./CallView";
import { Disclosure } from "./Disclosure";
import { text } from "./text";
import type { Entry } from "./useTrajectory";

const LONGEST_TEXT = 200_000;

/** One entry, and the way to its uncut texts. */
export const EntryView = memo(function EntryView({ entry, ...place }: Place & { entry: Entry }) {
  const t = useText(text);
  const [wanted, setWanted] = useState(false);
  const args = { sessionId: place.sessionId, start: entry.seq, limit: 1, characters: LONGEST_TEXT };
  // Keyed by its results, so that it is read again only if the step has got further.
  const results = entry.kind === "step" && entry.calls.filter(({ result }) => result).length;
  const whole = useQuery({
    queryKey: ["wholeEntry", args, results],
    queryFn: () => call("sessionEvents", args),
    enabled: wanted,
    gcTime: 0,
  });
  const uncut = whole.data?.entries[0];
  return (
    <div className="entry" data-kind={entry.kind}>
      <Body entry={uncut ?? entry} {...place} />
      {"clipped" in entry && entry.clipped && !uncut && !whole.error && (
        <Button small variant="quiet" busy={whole.isFetching} onClick={() => setWanted(true)}>
          {t.showWhole}
        </Button>
      )}
      <Problem error={whole.error} retry={whole.refetch} />
    </div>
  );
});

function Body({ entry, ...place }: Place & { entry: Entry }) {
  switch (entry.kind) {
    case "prompt":
      return <Prompt entry={entry} />;
    case "turn-started":
      return <TurnStarted at={entry.at} />;
    case "input":
      return <Input entry={entry} />;
    case "note":
      return <Note note={entry.text} />;
    case "step":
      return <Step entry={entry} {...place} />;
    case "turn-ended":
      return <TurnEnded entry={entry} />;
  }
}

function Prompt({ entry }: { entry: Schemas["PromptEntry"] }) {
  const t = useText(text);
  if (!entry.system) return <p className="hint">{t.forked}</p>;
  return (
    <>
      {entry.recap && (
        <Disclosure
          tone={entry.trimmed ? "warning" : "info"}
          summary={
            <>
              <Shrink />
              {entry.trimmed ? t.trimmed : t.compacted}
            </>
          }
        >
          <p className="plain-text hint">{entry.recap}</p>
        </Disclosure>
      )}
      <Disclosure
        summary={
          <>
            <ScrollText />
            {t.prompt}
          </>
        }
      >
        <p className="plain-text hint">{entry.system}</p>
        <p className="hint">
          <code>{entry.tools.join(" ")}</code>
        </p>
      </Disclosure>
    </>
  );
}

function TurnStarted({ at }: { at: string }) {
  const t = useText(text);
  return (
    <h2 className="turn-line">
      {t.turn} · <time dateTime={at}>{useText(formats).full(at)}</time>
    </h2>
  );
}

function Input({ entry }: { entry: Schemas["InputEntry"] }) {
  const t = useText(text);
  const { source } = useText(inboxText);
  return entry.parts.map(({ sourceClass, text: body }, index) => (
    <div key={index} className="entry-input">
      <strong>{sourceClass ? (source[sourceClass] ?? sourceClass) : t.input}</strong>
      <p className="plain-text" dir="auto">
        {body}
      </p>
    </div>
  ));
}

function Note({ note }: { note: string }) {
  const t = useText(text);
  return (
    <Disclosure
      summary={
        <>
          <Info />
          {t.note}
          <span className="truncate gist">{note.slice(0, 200)}</span>
        </>
      }
    >
      <p className="plain-text hint">{note}</p>
    </Disclosure>
  );
}

function Step({ entry, ...place }: Place & { entry: Schemas["StepEntry"] }) {
  const t = useText(text);
  const format = useText(formats);
  const { at, calls, model, reasoning, usage } = entry;
  const tokens = (["input", "cachedInput", "output"] as const).flatMap((kind) => {
    const count = usage?.[kind];
    return count == null ? [] : [t.tokens[kind](format.count(count))];
  });
  const current = calls.findIndex((call) => !call.result);
  return (
    <>
      <p className="step-line hint">
        <time dateTime={at} title={format.full(at)}>
          {format.time(at)}
        </time>
        <span className="truncate">{model}</span>
        <span>{tokens.join(" · ")}</span>
      </p>
      {reasoning && (
        <Disclosure
          summary={
            <>
              <Brain />
              {t.reasoning}
              <span className="truncate gist">{reasoning.slice(0, 200)}</span>
            </>
          }
        >
          <p className="plain-text hint">{reasoning}</p>
        </Disclosure>
      )}
      {entry.text && <RichText source={entry.text} />}
      {calls.map((call, index) => (
        <CallView key={index} call={call} current={index === current} {...place} />
      ))}
    </>
  );
}

function TurnEnded({ entry: { outcome, message } }: { entry: Schemas["TurnEndedEntry"] }) {
  const t = useText(text);
  if (outcome === "done") return <p className="hint">{t.ended.done}</p>;
  return (
    <div className="notice" data-tone={outcome === "stopped" ? "plain" : "danger"}>
      {outcome === "stopped" ? <CircleStop /> : <CircleAlert />}
      <div>
        <strong>{t.ended[outcome]}</strong> {message && <HostWords>{message}</HostWords>}
      </div>
    </div>
  );
}
