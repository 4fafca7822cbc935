import { useRead } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Exact } from "../../core/ui/Exact";
import { Loading } from "../../core/ui/Feedback";
import { useMoment } from "./moments";
import { text } from "./text";

const TONES: Record<string, string> = {
  fired: "good",
  sent: "good",
  changed: "good",
  failed: "danger",
  "still-failing": "danger",
};

export function History(which: { slug: string; scheduleId: string }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("scheduleHistory", which);
  return (
    <div className="field">
      <h3>{t.history}</h3>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.checking && <p className="hint">{t.checking}</p>}
      {data?.firings.length === 0 && !data.checking && <p className="hint">{t.noHistory}</p>}
      <ul className="list firings" aria-label={t.history}>
        {data?.firings.map((firing, index) => (
          <Entry key={data.firings.length - index} firing={firing} />
        ))}
      </ul>
    </div>
  );
}

function Entry({ firing }: { firing: Schemas["Firing"] }) {
  const t = useText(text);
  const moment = useMoment();
  const { repeats, dueAt, missed, manual, output } = firing;
  const notes = [dueAt && t.late(moment(dueAt)), missed && t.missed(missed), manual && t.manual].filter(Boolean);
  const line = (
    <span className="firing" data-tone={TONES[firing.outcome] ?? "plain"}>
      <span className="grow">
        {t.outcomes[firing.outcome]}
        {repeats ? ` × ${repeats + 1}` : ""}
        {notes.length > 0 && <span className="hint"> {notes.join(" · ")}</span>}
      </span>
      <time className="hint" dateTime={firing.at}>
        {moment(firing.at)}
      </time>
    </span>
  );
  if (!output) return <li>{line}</li>;
  return (
    <li>
      <details>
        <summary>{line}</summary>
        <Exact value={output} />
      </details>
    </li>
  );
}
