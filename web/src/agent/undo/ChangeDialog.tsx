import { Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Args, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { Exact } from "../../core/ui/Exact";
import { Loading, Problem } from "../../core/ui/Feedback";
import { text } from "./text";

type Which = Args<"folderChangeFiles">;

const MOST_OPEN = 5;

export default function ChangeDialog({ title, onClose, ...which }: Which & { title: string; onClose(): void }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("folderChangeFiles", which);
  const unlisted = data ? data.change.fileCount - data.files.length : 0;
  return (
    <Dialog title={title} onClose={onClose}>
      <div className="change-files">
        {!data && <Loading error={error} retry={refetch} />}
        {data?.change.uncertain && <p className="hint">{t.uncertain}</p>}
        {data?.files.map((file) => (
          <File
            key={file.number}
            which={which}
            file={file}
            undone={data.change.undone}
            startsOpen={data.files.length <= MOST_OPEN}
          />
        ))}
        {unlisted > 0 && <p className="hint">{t.more(unlisted)}</p>}
      </div>
    </Dialog>
  );
}

interface FileProps {
  which: Which;
  file: Value<"folderChangeFiles">["files"][number];
  undone: boolean;
  startsOpen: boolean;
}

function File({ which, file, undone, startsOpen }: FileProps) {
  const t = useText(text);
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {file.path} <span className="tag">{t.status[file.status]}</span>
      </summary>
      {open && <Diff {...which} number={file.number} />}
      {file.doubt && <p className="hint">{t.doubts[file.doubt]}</p>}
      {file.kept && <Revert key={String(undone)} {...which} number={file.number} wasUndone={undone && !file.doubt} />}
    </details>
  );
}

function Revert({ wasUndone, ...file }: Args<"folderChangeDiff"> & { wasUndone: boolean }) {
  const t = useText(text);
  const [undone, setUndone] = useState(wasUndone);
  const undo = useWrite("folderChangeUndo");
  const redo = useWrite("folderChangeRedo");
  const next = undone ? redo : undo;
  const left = next.data?.left[0];
  return (
    <div className="change-file-action">
      <Button
        small
        icon={undone ? Redo2 : Undo2}
        busy={next.isPending}
        onClick={() => next.mutate(file, { onSuccess: ({ left }) => left.length || setUndone(!undone) })}
      >
        {undone ? t.redoFile : t.undoFile}
      </Button>
      <span role="status" className="hint">
        {left ? `${t.left[left.reason]} ${left.path}` : undone && t.undone}
      </span>
      <Problem error={next.error} />
    </div>
  );
}

function Diff(args: Args<"folderChangeDiff">) {
  const t = useText(text);
  const { data, error, refetch } = useRead("folderChangeDiff", args);
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <>
      {data.modes && <p className="hint">{data.modes.join(" → ")}</p>}
      {data.problem && <p className="hint">{t.problems[data.problem]}</p>}
      {data.diff && <Exact diff value={data.diff} />}
    </>
  );
}
