import { CircleCheck, Undo2 } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { Changes } from "./Changes";
import { text } from "./dialogText";
import { Panes } from "./Panes";
import { useLive } from "./useLive";

export function Checkpoints({ slug }: { slug: string }) {
  const t = useText(text);
  const format = useText(formats);
  const { data, error, refetch } = useLive("memoryRecoveryHistory", { slug });
  const restore = useWrite("memoryRestore");
  const [chosenId, setChosenId] = useState<string>();
  const current = data?.checkpoints[0];
  if (!current || error) return <Loading error={error} retry={refetch} />;
  const chosen = data.checkpoints.find((checkpoint) => checkpoint.id === chosenId);
  function choose(id?: string) {
    restore.reset();
    setChosenId(id);
  }
  const list = (
    <ul className="list memory-rows">
      {data.checkpoints.map((checkpoint) => (
        <li key={checkpoint.id}>
          <button type="button" aria-current={checkpoint === chosen} onClick={() => choose(checkpoint.id)}>
            <span className="grow">
              <span className="inline">
                <span className="grow truncate">{t.origins[checkpoint.origin]}</span>
                {checkpoint === current && (
                  <span className="tag" data-current>
                    {t.current}
                  </span>
                )}
                <span className="hint">{format.recent(checkpoint.at)}</span>
              </span>
              <span className="hint truncate">
                {t.changed(checkpoint.changed, checkpoint.changedCount) || checkpoint.branch}
              </span>
            </span>
          </button>
        </li>
      ))}
    </ul>
  );
  const canRestore = chosen !== current && !restore.data;
  return (
    <Panes list={list} prompt={t.pickCheckpoint} onBack={() => choose()}>
      {chosen && (
        <>
          <header className="inline">
            <h3 className="grow">
              {format.full(chosen.at)} {chosen.branch && <span className="tag">{chosen.branch}</span>}
            </h3>
            {canRestore && (
              <Button
                small
                variant="primary"
                icon={Undo2}
                busy={restore.isPending}
                onClick={() => restore.mutate({ slug, checkpointId: chosen.id, expectedCurrentId: current.id })}
              >
                {t.restore}
              </Button>
            )}
          </header>
          <Problem error={restore.error} />
          {restore.data ? (
            <Notice tone="good" icon={CircleCheck}>
              {t.restored} {restore.data.keptBranch && t.keptBranch(restore.data.keptBranch)}
            </Notice>
          ) : (
            <p className="hint">{canRestore ? t.restoreHint : t.isCurrent}</p>
          )}
          {canRestore && <Changes key={chosen.id} of={{ slug, checkpointId: chosen.id }} none={t.noChanges} />}
        </>
      )}
    </Panes>
  );
}
