import { useState } from "react";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { Changes } from "./Changes";
import { text } from "./dialogText";
import { layOut, type Row } from "./lanes";
import { Panes } from "./Panes";
import { useLive } from "./useLive";

const PAGE = 100;
const LANE = 12;
const HEIGHT = 48;
const COLOURS = ["--accent-text", "--good", "--warning", "--danger", "--text-soft"];

export function History({ slug }: { slug: string }) {
  const t = useText(text);
  const format = useText(formats);
  const [limit, setLimit] = useState(PAGE);
  const [chosenId, setChosenId] = useState<string>();
  const { data, error, refetch } = useLive("memoryGitGraph", { slug, limit });
  if (!data || error) return <Loading error={error} retry={refetch} />;
  if (!data.commits.length) return <p className="memory-empty">{t.noCommits}</p>;
  const rows = layOut(data.commits);
  const lanes = 1 + Math.max(...rows.flatMap((row) => [row.lane, ...row.leaving]));
  const chosen = data.commits.find((commit) => commit.id === chosenId);
  const list = (
    <ul className="list memory-rows">
      {data.commits.map((commit, index) => (
        <li key={commit.id}>
          <button type="button" aria-current={commit === chosen} onClick={() => setChosenId(commit.id)}>
            {rows[index] && <Lanes row={rows[index]} lanes={lanes} isHead={commit.id === data.head} />}
            <span className="grow">
              <span className="inline">
                <span className="truncate">{commit.subject}</span>
                {commit.branches.map((name) => (
                  <span key={name} className="tag truncate" data-current={name === data.branch} title={name}>
                    {name}
                  </span>
                ))}
              </span>
              <span className="hint truncate">
                {commit.author} · {format.recent(commit.at)}
              </span>
            </span>
          </button>
        </li>
      ))}
      {data.hasMore && (
        <li>
          <Button small variant="quiet" onClick={() => setLimit(limit + PAGE)}>
            {t.more}
          </Button>
        </li>
      )}
    </ul>
  );
  return (
    <Panes list={list} prompt={t.pickCommit} onBack={() => setChosenId(undefined)}>
      {chosen && (
        <>
          <header>
            <h3>{chosen.subject}</h3>
            <p className="hint">
              {chosen.author} · {format.full(chosen.at)} · <code>{chosen.id.slice(0, 10)}</code>
            </p>
          </header>
          <Changes key={chosen.id} of={{ slug, commit: chosen.id }} none={t.noChanges} />
        </>
      )}
    </Panes>
  );
}

function Lanes({ row, lanes, isHead }: { row: Row; lanes: number; isHead: boolean }) {
  const x = (lane: number) => LANE * (lane + 0.5);
  const colour = (lane: number) => `var(${COLOURS[lane % COLOURS.length]})`;
  const middle = HEIGHT / 2;
  const toDot = (lane: number, y: number) => `M${x(lane)} ${y}Q${x(lane)} ${middle} ${x(row.lane)} ${middle}`;
  const lines = [
    ...row.passing.map((lane) => ({ lane, d: `M${x(lane)} 0V${HEIGHT}` })),
    ...row.entering.map((lane) => ({ lane, d: toDot(lane, 0) })),
    ...row.leaving.map((lane) => ({ lane, d: toDot(lane, HEIGHT) })),
  ];
  return (
    <svg width={LANE * lanes} height={HEIGHT} fill="none" strokeWidth={2} aria-hidden="true">
      {lines.map(({ lane, d }) => (
        <path key={d} d={d} stroke={colour(lane)} />
      ))}
      <circle
        cx={x(row.lane)}
        cy={middle}
        r={isHead ? 4.5 : 3}
        stroke={colour(row.lane)}
        fill={isHead ? "var(--surface)" : colour(row.lane)}
      />
    </svg>
  );
}
