import { Pencil, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { Exact } from "../../core/ui/Exact";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import type { Schedule } from "./cadence";
import { Editor } from "./Editor";
import { History } from "./History";
import { Summary } from "./Summary";
import { text } from "./text";

interface Props {
  slug: string;
  /** None for a new one. */
  schedule?: Schedule;
  onClose(): void;
}

export default function ScheduleDialog({ slug, schedule, onClose }: Props) {
  const t = useText(text);
  const zone = useRead("timeZone", {});
  const [editing, setEditing] = useState(false);
  if (schedule && !editing)
    return (
      <Dialog title={schedule.title} onClose={onClose}>
        <Details schedule={schedule} onEdit={() => setEditing(true)} />
      </Dialog>
    );
  const leave = schedule ? () => setEditing(false) : onClose;
  return (
    <Dialog title={schedule ? t.editTitle : t.add} onClose={leave}>
      {zone.data ? (
        <Editor slug={slug} schedule={schedule} timeZone={zone.data.timeZone} onSaved={leave} />
      ) : (
        <Loading error={zone.error} retry={zone.refetch} />
      )}
    </Dialog>
  );
}

function Details({ schedule, onEdit }: { schedule: Schedule; onEdit(): void }) {
  const t = useText(text);
  const { check } = schedule;
  const which = { slug: schedule.slug, scheduleId: schedule.id };
  const update = useWrite("scheduleUpdate");
  const run = useWrite("scheduleRunNow");
  const remove = useWrite("scheduleDelete");
  const [deleting, setDeleting] = useState(false);
  return (
    <div className="form">
      <div>
        <p className="schedule-prompt">{schedule.prompt}</p>
        <Summary schedule={schedule} />
      </div>
      {check && (
        <div className="field">
          <div className="inline">
            <h3 className="grow">{t.watches}</h3>
            {check.network && <span className="tag">{t.withNetwork}</span>}
            {check.unsandboxed && <span className="tag">{t.unsandboxed}</span>}
          </div>
          <Exact value={check.command} />
        </div>
      )}
      <div>
        <Switch label={t.on} checked={schedule.enabled} onChange={(enabled) => update.mutate({ ...which, enabled })} />
        <Switch
          label={t.lock}
          hint={t.lockHint}
          checked={schedule.locked}
          onChange={(locked) => update.mutate({ ...which, locked })}
        />
      </div>
      <Problem error={update.error ?? run.error ?? remove.error} />
      <div className="actions">
        <Button
          icon={Trash2}
          variant={deleting ? "danger" : "quiet"}
          busy={remove.isPending}
          onClick={() => (deleting ? remove.mutate(which) : setDeleting(true))}
          onBlur={() => setDeleting(false)}
        >
          {deleting ? t.confirmDelete : t.delete}
        </Button>
        <Button icon={Pencil} onClick={onEdit}>
          {t.edit}
        </Button>
        <Button icon={Play} busy={run.isPending} onClick={() => run.mutate(which)}>
          {check ? t.checkNow : t.runNow}
        </Button>
      </div>
      <History {...which} />
    </div>
  );
}
