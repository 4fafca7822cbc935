import "./deletion.css";
import type { RowTarget } from "../../app/layout/features";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { Facts } from "./Report";
import { text } from "./text";

export default function ArchiveDialog({ bot, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  const archive = useWrite("archive");
  if (!bot) return null;
  return (
    <Dialog title={t.archiveTitle(bot.displayName)} onClose={onClose}>
      <div className="form">
        <Facts lines={t.archiveEffects} />
        <p className="hint">{t.archiveKeeps}</p>
        <Problem error={archive.error} />
        <DialogActions>
          <Button
            variant="primary"
            busy={archive.isPending}
            onClick={() => archive.mutate({ slug: bot.slug }, { onSuccess: onClose })}
          >
            {t.archive}
          </Button>
        </DialogActions>
      </div>
    </Dialog>
  );
}
