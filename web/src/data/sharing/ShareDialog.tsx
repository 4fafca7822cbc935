import { useMutation, useQuery } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import type { RowTarget } from "../../app/layout/features";
import { queryFor } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { FileTree } from "./FileTree";
import { SkippedList } from "./SkippedList";
import { text } from "./text";
import { exportZip, type Preview, type SharedFile } from "./transfer";

export default function ShareDialog({ bot, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  const slug = bot?.slug ?? "";
  const { data, error, refetch } = useQuery({ ...queryFor("sharePreview", { slug }), gcTime: 0 });
  return (
    <Dialog title={t.share(bot?.displayName ?? "")} onClose={onClose}>
      {data ? (
        <ShareForm slug={slug} preview={data} onStale={refetch} onClose={onClose} />
      ) : (
        <Loading error={error} retry={refetch} />
      )}
    </Dialog>
  );
}

interface FormProps {
  slug: string;
  preview: Preview;
  onStale(): void;
  onClose(): void;
}

function ShareForm({ slug, preview, onStale, onClose }: FormProps) {
  const t = useText(text);
  const pathsOf = (files: SharedFile[]) => new Set(files.map((file) => file.path));
  const offered = preview.files.filter((file) => file.choice !== "required");
  const [ticked, setTicked] = useState(() => pathsOf(offered.filter((file) => file.choice === "suggested")));
  const [schedules, setSchedules] = useState(false);
  const [history, setHistory] = useState(false);
  const commits = useQuery({ ...queryFor("shareHistoryPreview", { slug }), gcTime: 0, enabled: history });

  const files = preview.files.filter((file) => history || file.choice === "required" || ticked.has(file.path));
  const findings = [
    ...files.flatMap((file) => file.findings),
    ...(schedules ? preview.schedules.findings : []),
    ...((history && commits.data?.findings) || []),
  ].map((found) => t.finding(found.where, found.line, t.kinds[found.kind]));
  const chosen = pathsOf(files);
  const saving = useMutation({
    mutationFn: () =>
      exportZip({ slug, paths: [...chosen], history, schedules, allowSecrets: findings.length > 0 }, preview.fileName),
    onSuccess: onClose,
    // The Bot may have changed its Memory since the preview.
    onError: onStale,
  });
  function change(changed: SharedFile[], on: boolean) {
    const paths = pathsOf(changed);
    setTicked(new Set(on ? [...ticked, ...paths] : [...ticked].filter((path) => !paths.has(path))));
  }
  const clean = offered.filter((file) => file.findings.length === 0);
  const hasAll = clean.every((file) => chosen.has(file.path));
  return (
    <div className="form">
      <p className="hint">{t.whatTravels}</p>
      <fieldset className="share-files" aria-label={t.files}>
        <header>
          <h3 className="grow">{t.files}</h3>
          <Button small variant="quiet" disabled={history} onClick={() => change(hasAll ? offered : clean, !hasAll)}>
            {hasAll ? t.none : t.all}
          </Button>
        </header>
        <FileTree files={offered} prefix="" chosen={chosen} disabled={history} onChange={change} />
      </fieldset>
      <SkippedList skipped={preview.skipped} />
      <div>
        {preview.schedules.count > 0 && (
          <Switch
            label={t.schedules}
            hint={t.schedulesHint(preview.schedules.count)}
            checked={schedules}
            onChange={setSchedules}
          />
        )}
        <Switch label={t.history} hint={t.historyHint} checked={history} onChange={setHistory} />
      </div>
      {findings.length > 0 && (
        <Notice tone="warning" icon={TriangleAlert}>
          <strong>{t.wouldLeak}</strong>
          <ul className="share-findings">
            {[...new Set(findings)].map((line) => (
              <li key={line}>{line}</li>
            ))}
          </ul>
        </Notice>
      )}
      <Problem error={saving.error ?? (history ? commits.error : null)} />
      <DialogActions>
        <Button
          variant={findings.length > 0 ? "danger" : "primary"}
          busy={saving.isPending || (history && commits.isFetching)}
          disabled={history && !commits.data}
          onClick={() => saving.mutate()}
        >
          {findings.length > 0 ? t.downloadAnyway : t.download}
        </Button>
      </DialogActions>
    </div>
  );
}
