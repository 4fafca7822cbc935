import "./undo.css";
import { FileDiff, Redo2, Undo2 } from "lucide-react";
import { showDialog } from "../../app/layout/popups";
import { useRead, useWrite } from "../../core/api/queries";
import type { Message } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { text } from "./text";

const ChangeDialog = lazy(() => import("./ChangeDialog"));

const MOST_NAMED = 10;

type Notice = Extract<NonNullable<Message["notice"]>, { kind: "folder-change" }>;

/** "Changed 3 files". Where it is `linked`, with the diff and Undo. */
export function ChangeRow({ notice, name, linked }: { notice: Notice; name: string; linked?: boolean }) {
  const title = useText(text).changed(name, notice.fileCount);
  return linked ? <Actions slug={notice.botSlug} changeId={notice.changeId} title={title} /> : title;
}

function Actions({ slug, changeId, title }: { slug: string; changeId: string; title: string }) {
  const t = useText(text);
  const which = { slug, changeId };
  const change = useRead("folderChanges", { slug }).data?.changes.find(({ id }) => id === changeId);
  const undo = useWrite("folderChangeUndo");
  const redo = useWrite("folderChangeRedo");
  const last = undo.submittedAt > redo.submittedAt ? undo : redo;
  const left = last.data?.left ?? [];
  const open = () => showDialog((close) => <ChangeDialog {...which} title={title} onClose={close} />);
  return (
    <div className="change-row">
      <Button small variant="quiet" icon={FileDiff} onClick={open}>
        {title}
      </Button>
      {!!change?.notKept && <span>{t.notKept(change.notKept)}</span>}
      {change?.undone && <span>{t.undone}</span>}
      {change && (
        <Button
          small
          icon={change.undone ? Redo2 : Undo2}
          busy={last.isPending}
          onClick={() => (change.undone ? redo : undo).mutate(which)}
        >
          {change.undone ? t.redo : t.undo}
        </Button>
      )}
      <div role="status">
        {change?.uncertain && <p>{t.uncertain}</p>}
        {left.slice(0, MOST_NAMED).map(({ path, reason }) => (
          <p key={path}>
            {t.left[reason]} {path}
          </p>
        ))}
        {left.length > MOST_NAMED && <p>{t.more(left.length - MOST_NAMED)}</p>}
        <Problem error={last.error} />
      </div>
    </div>
  );
}
