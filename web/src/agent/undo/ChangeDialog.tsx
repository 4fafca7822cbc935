import { useState } from "react";
import { useRead } from "../../core/api/queries";
import type { Args, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { Exact } from "../../core/ui/Exact";
import { Loading } from "../../core/ui/Feedback";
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
        {data?.files.map((file) => (
          <File key={file.number} which={which} file={file} startsOpen={data.files.length <= MOST_OPEN} />
        ))}
        {unlisted > 0 && <p className="hint">{t.more(unlisted)}</p>}
      </div>
    </Dialog>
  );
}

interface FileProps {
  which: Which;
  file: Value<"folderChangeFiles">["files"][number];
  startsOpen: boolean;
}

function File({ which, file, startsOpen }: FileProps) {
  const t = useText(text);
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>
        {file.path} <span className="tag">{t.status[file.status]}</span>
      </summary>
      {open && <Diff {...which} number={file.number} />}
    </details>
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
