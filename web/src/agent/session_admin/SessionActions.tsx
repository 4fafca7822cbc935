import { Archive, ArchiveRestore, GitFork, Pencil, Trash2 } from "lucide-react";
import { type FormEvent, type ReactNode, useState } from "react";
import { dmAddress, sessionAddress } from "../../app/layout/route";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { TextAreaField, TextField } from "../../core/ui/Field";
import { text } from "./text";

interface Target {
  slug: string;
  sessionId: string;
}

interface DialogProps {
  target: Target;
  title: string;
  onClose(): void;
}

const DIALOGS = {
  rename: Rename,
  fork: Fork,
  archive: Move("sessionArchive"),
  restore: Move("sessionRestore"),
  delete: Delete,
};

export default function SessionActions(target: Target) {
  const t = useText(text);
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const session = useRead("sessionDetail", { sessionId: target.sessionId }).data?.session;
  // A Subagent is managed through its Assignment.
  if (!session || session.parentId) return null;
  const Open = open && DIALOGS[open];
  const move = session.archived ? "restore" : "archive";
  return (
    <>
      <IconButton icon={Pencil} label={t.rename} onClick={() => setOpen("rename")} />
      <IconButton icon={GitFork} label={t.fork} onClick={() => setOpen("fork")} />
      {session.role === "assignment" && (
        <>
          <IconButton
            icon={session.archived ? ArchiveRestore : Archive}
            label={t[move]}
            onClick={() => setOpen(move)}
          />
          <IconButton icon={Trash2} label={t.delete} onClick={() => setOpen("delete")} />
        </>
      )}
      {Open && <Open target={target} title={session.title ?? ""} onClose={() => setOpen(undefined)} />}
    </>
  );
}

function Rename({ target, title, onClose }: DialogProps) {
  const t = useText(text);
  const [typed, setTyped] = useState(title);
  const write = useWrite("sessionRename");
  const submit = () => write.mutate({ ...target, title: typed }, { onSuccess: onClose });
  return (
    <Confirm action={t.rename} write={write} onSubmit={submit} onClose={onClose}>
      <TextField label={t.title} hint={t.titleHint} maxLength={200} value={typed} onChange={setTyped} />
    </Confirm>
  );
}

function Fork({ target, onClose }: DialogProps) {
  const t = useText(text);
  const [typed, setTyped] = useState("");
  const write = useWrite("sessionFork");
  function submit() {
    write.mutate(
      { ...target, text: typed },
      {
        onSuccess({ session }) {
          onClose();
          location.assign(sessionAddress(target.slug, session.sessionId));
        },
      },
    );
  }
  return (
    <Confirm action={t.fork} write={write} onSubmit={submit} onClose={onClose}>
      <TextAreaField label={t.brief} hint={t.forkHint} rows={4} required value={typed} onChange={setTyped} />
    </Confirm>
  );
}

function Move(method: "sessionArchive" | "sessionRestore") {
  return function MoveDialog({ target, onClose }: DialogProps) {
    const t = useText(text);
    const write = useWrite(method);
    const [action, hint] = method === "sessionArchive" ? [t.archive, t.archiveHint] : [t.restore, t.restoreHint];
    return (
      <Confirm
        action={action}
        write={write}
        onSubmit={() => write.mutate(target, { onSuccess: onClose })}
        onClose={onClose}
      >
        <p>{hint}</p>
      </Confirm>
    );
  };
}

function Delete({ target, title, onClose }: DialogProps) {
  const t = useText(text);
  const write = useWrite("sessionDelete");
  // Not `onSuccess`: the deletion's own event may take this page away before the answer comes.
  const submit = () =>
    write.mutateAsync(target).then(
      () => location.assign(dmAddress(target.slug)),
      () => {},
    );
  return (
    <Confirm danger action={t.delete} write={write} onSubmit={submit} onClose={onClose}>
      <p>{t.deleteHint(title)}</p>
    </Confirm>
  );
}

interface ConfirmProps {
  action: string;
  danger?: boolean;
  write: { isPending: boolean; error: Error | null };
  onSubmit(): void;
  onClose(): void;
  children: ReactNode;
}

function Confirm({ action, danger, write, onSubmit, onClose, children }: ConfirmProps) {
  function submit(event: FormEvent) {
    event.preventDefault();
    onSubmit();
  }
  return (
    <Dialog title={action} onClose={onClose}>
      <form className="form" onSubmit={submit}>
        {children}
        <Problem error={write.error} />
        <DialogActions>
          <Button type="submit" variant={danger ? "danger" : "primary"} busy={write.isPending}>
            {action}
          </Button>
        </DialogActions>
      </form>
    </Dialog>
  );
}
