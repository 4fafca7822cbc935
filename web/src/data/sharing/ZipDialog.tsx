import { useMutation } from "@tanstack/react-query";
import { CircleCheck, FileArchive, ShieldAlert } from "lucide-react";
import { useState } from "react";
import { refresh } from "../../core/api/queries";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Notice, Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { SkippedList } from "./SkippedList";
import { text } from "./text";
import { importZip, MAX_BYTES } from "./transfer";

export default function ZipDialog({ onCreated, onClose }: { onCreated(bot: { slug: string }): void; onClose(): void }) {
  const t = useText(text);
  const format = useText(formats);
  const [file, setFile] = useState<File>();
  const [name, setName] = useState("");
  const importing = useMutation({
    async mutationFn(zip: File) {
      if (zip.size > MAX_BYTES) throw new Error(t.tooLarge);
      const imported = await importZip(zip, name);
      await refresh("list");
      return imported;
    },
  });
  const done = importing.data;
  return (
    <Dialog title={t.importZip} onClose={onClose}>
      {done ? (
        <div className="form">
          <Notice tone="good" icon={CircleCheck}>
            {t.imported(done.bot.displayName, done.files, done.schedules)}
          </Notice>
          <SkippedList skipped={done.skipped} open />
          <div className="actions">
            <Button variant="primary" autoFocus onClick={() => onCreated(done.bot)}>
              {t.open}
            </Button>
          </div>
        </div>
      ) : (
        <form
          className="form"
          onSubmit={(event) => {
            event.preventDefault();
            if (file) importing.mutate(file);
          }}
        >
          <label className="share-drop">
            <FileArchive />
            <strong>{file?.name ?? t.chooseZip}</strong>
            <span className="hint">{file ? format.size(file.size) : t.zipHint}</span>
            <input
              type="file"
              accept=".zip,application/zip"
              aria-label={t.chooseZip}
              onChange={(event) => {
                setFile(event.target.files?.[0]);
                importing.reset();
              }}
            />
          </label>
          <TextField label={t.name} maxLength={80} placeholder={t.nameInZip} value={name} onChange={setName} />
          <Notice tone="info" icon={ShieldAlert}>
            {t.noAuthority}
          </Notice>
          <Problem error={importing.error} />
          <DialogActions>
            <Button type="submit" variant="primary" disabled={!file} busy={importing.isPending}>
              {t.import}
            </Button>
          </DialogActions>
        </form>
      )}
    </Dialog>
  );
}
