import "./backup.css";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck, Download, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { address } from "../../core/api/client";
import { useRead, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { CopyButton } from "../../core/ui/CopyButton";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { Field, TextField } from "../../core/ui/Field";
import { text } from "./text";
import { startRestore } from "./transfer";

type Job = Schemas["BackupJob"];

const isRunning = (job?: Job) => !!job && !job.summary && !job.error;

export default function BackupSection() {
  const { data, error, refetch } = useRead("backupStatus", {});
  if (!data) return <Loading error={error} retry={refetch} />;
  const { job, suggestedHome } = data;
  const busy = isRunning(job ?? undefined);
  return (
    <div className="backup">
      <Export job={job?.kind === "export" ? job : undefined} busy={busy} />
      <Restore
        job={job?.kind === "restore" ? job : undefined}
        busy={busy}
        exportWaits={!!job?.downloadable}
        suggestedHome={suggestedHome}
      />
    </div>
  );
}

function Export({ job, busy }: { job?: Job; busy: boolean }) {
  const t = useText(text);
  const format = useText(formats);
  const start = useWrite("backupExport");
  const summary = job?.summary;
  const download = job?.downloadable && (
    <a className="button" data-variant="primary" data-small href={address("backup/file")} download>
      <Download />
      {t.download}
    </a>
  );
  return (
    <section className="form">
      <div>
        <h3>{t.exportTitle}</h3>
        <p className="hint">{t.exportHint}</p>
      </div>
      {isRunning(job) ? (
        <Working job={job} />
      ) : (
        <div className="inline">
          <Button disabled={busy} busy={start.isPending} onClick={() => start.mutate({})}>
            {t.export}
          </Button>
        </div>
      )}
      {summary && (
        <Notice tone="good" icon={CircleCheck} action={download}>
          {(download ? t.ready : t.downloaded)(summary.bots.length, format.size(summary.bytes))}
        </Notice>
      )}
      {summary && <Paths lead={t.leftOut} paths={summary.leftOut} />}
      {summary && <Paths lead={t.masked} paths={summary.masked} />}
      <Problem error={start.error ?? failureOf(job)} />
    </section>
  );
}

interface RestoreProps {
  job?: Job;
  busy: boolean;
  exportWaits: boolean;
  suggestedHome: string;
}

function Restore({ job, busy, exportWaits, suggestedHome }: RestoreProps) {
  const discard = useWrite("backupDiscard");
  const t = useText(text);
  const [file, setFile] = useState<File>();
  const [typed, setTyped] = useState<string>();
  const [sent, setSent] = useState(0);
  const home = typed ?? suggestedHome;
  const upload = useMutation({ mutationFn: (chosen: File) => startRestore(chosen, home, setSent) });
  const command = job?.summary && `botharness --home '${job.summary.path.replaceAll("'", "'\\''")}' --port 0`;
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (file) upload.mutate(file);
      }}
    >
      <div>
        <h3>{t.restoreTitle}</h3>
        <p className="hint">{t.restoreHint}</p>
      </div>
      <Field label={t.file}>
        {(control) => <input {...control} type="file" onChange={(event) => setFile(event.target.files?.[0])} />}
      </Field>
      <TextField label={t.folder} verbatim name="home" value={home} onChange={setTyped} />
      {exportWaits && file && (
        <Notice
          tone="warning"
          icon={TriangleAlert}
          action={
            <Button small busy={discard.isPending} onClick={() => discard.mutate({})}>
              {t.discard}
            </Button>
          }
        >
          {t.exportWaits}
        </Notice>
      )}
      {isRunning(job) || upload.isPending ? (
        <Working job={job} uploaded={upload.isPending ? sent : undefined} />
      ) : (
        <div className="inline">
          <Button type="submit" disabled={busy || exportWaits || !file}>
            {t.restore}
          </Button>
        </div>
      )}
      {command && (
        <>
          <Notice tone="good" icon={CircleCheck}>
            {t.restored(job.summary?.bots.length ?? 0)}
          </Notice>
          <div className="code-line">
            <code>{command}</code>
            <CopyButton value={command} label={t.copyCommand} />
          </div>
        </>
      )}
      <Problem error={upload.error ?? discard.error ?? failureOf(job)} />
    </form>
  );
}

function Working({ job, uploaded }: { job?: Job; uploaded?: number }) {
  const t = useText(text);
  const discard = useWrite("backupDiscard");
  const { stage, doneBytes = 0, totalBytes } = job?.progress ?? {};
  const label = uploaded === undefined ? t.stages[stage ?? "starting"] : t.stages.uploading;
  return (
    <div className="backup-progress">
      <div className="grow">
        <p role="status">{label}</p>
        <progress
          aria-label={label}
          value={uploaded ?? (stage === "files" && totalBytes ? doneBytes / totalBytes : undefined)}
        />
      </div>
      <Button small busy={discard.isPending} onClick={() => discard.mutate({})}>
        {t.cancel}
      </Button>
    </div>
  );
}

function Paths({ lead, paths }: { lead: string; paths: string[] }) {
  if (!paths.length) return null;
  return (
    <Notice tone="warning" icon={TriangleAlert}>
      {lead} {paths.slice(0, 10).join(", ")}
      {paths.length > 10 && ` (+${paths.length - 10})`}
    </Notice>
  );
}

const failureOf = (job?: Job) => (job?.error ? new Error(job.error) : undefined);
