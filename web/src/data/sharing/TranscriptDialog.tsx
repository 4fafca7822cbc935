import { useState } from "react";
import type { RowTarget } from "../../app/layout/features";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { text } from "./text";
import { exportChannel } from "./transfer";

export default function TranscriptDialog({ channel, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  const [format, setFormat] = useState("markdown");
  if (!channel) return null;
  const download = () => {
    exportChannel(channel.id, format);
    onClose();
  };
  return (
    <Dialog title={t.exportMessages(channel.name)} onClose={onClose}>
      <div className="form">
        <Choice
          label={t.format}
          value={format}
          options={[
            { value: "markdown", label: "Markdown", detail: t.forPeople },
            { value: "ndjson", label: "NDJSON", detail: t.forPrograms },
          ]}
          onChange={setFormat}
        />
        <p className="hint">{t.transcriptHint}</p>
        <DialogActions>
          <Button variant="primary" onClick={download}>
            {t.download}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
