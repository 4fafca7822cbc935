import { ChevronRight } from "lucide-react";
import { useState } from "react";
import type { Args, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { text } from "./dialogText";
import { useLive } from "./useLive";

type Compared = Args<"memoryChanges">;

const MOST_OPEN = 5;
const TONES = { added: "good", modified: "warning", deleted: "danger" };
const SIGNS = { hunk: "", same: " ", added: "+", removed: "−" };

/** The files that differ, each with its lines. */
export function Changes({ of, none }: { of: Compared; none: string }) {
  const t = useText(text);
  const { data, error, refetch } = useLive("memoryChanges", of);
  if (!data || error) return <Loading error={error} retry={refetch} />;
  return (
    <>
      {data.total === 0 && <p className="memory-empty">{none}</p>}
      {data.changes.map((change) => (
        <Changed key={change.path} of={of} change={change} startsOpen={data.total <= MOST_OPEN} />
      ))}
      {data.total > data.changes.length && <p className="hint">{t.moreFiles(data.total - data.changes.length)}</p>}
      {data.leftOut.length > 0 && <p className="hint">{t.notCompared(data.leftOut)}</p>}
    </>
  );
}

interface ChangedProps {
  of: Compared;
  change: Value<"memoryChanges">["changes"][number];
  startsOpen: boolean;
}

function Changed({ of, change, startsOpen }: ChangedProps) {
  const t = useText(text);
  const [open, setOpen] = useState(startsOpen);
  return (
    <section className="memory-change" aria-label={change.path}>
      <button type="button" aria-expanded={open} onClick={() => setOpen(!open)}>
        <ChevronRight />
        <span className="grow">{change.path}</span>
        <span data-tone={TONES[change.status]}>{t.status[change.status]}</span>
      </button>
      {open && <Lines of={of} path={change.path} />}
    </section>
  );
}

function Lines({ of, path }: { of: Compared; path: string }) {
  const t = useText(text);
  const { data, error, refetch } = useLive("memoryDiff", { ...of, path });
  if (!data || error) return <Loading error={error} retry={refetch} />;
  return (
    <>
      <table className="memory-lines">
        <tbody>
          {data.lines.map((line) => (
            <tr key={line.kind === "hunk" ? line.text : `${line.old}:${line.new}`} data-kind={line.kind}>
              <td>{line.old}</td>
              <td>{line.new}</td>
              <td>{SIGNS[line.kind]}</td>
              <td>{line.text}</td>
            </tr>
          ))}
        </tbody>
      </table>
      {(data.problem || !data.lines.length) && (
        <p className="hint">{data.problem ? t.problems[data.problem] : t.sameLines}</p>
      )}
    </>
  );
}
