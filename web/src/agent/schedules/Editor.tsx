import { useMutation } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { call } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { DialogActions } from "../../core/ui/Dialog";
import { Notice, Problem } from "../../core/ui/Feedback";
import { TextAreaField, TextField } from "../../core/ui/Field";
import { Switch } from "../../core/ui/Switch";
import { type Cadence, cadenceOf, type Schedule, timingOf } from "./cadence";
import { TimingFields } from "./TimingFields";
import { text } from "./text";

interface Props {
  slug: string;
  schedule?: Schedule;
  timeZone: string;
  onSaved(): void;
}

export function Editor({ slug, schedule, timeZone, onSaved }: Props) {
  const t = useText(text);
  const [title, setTitle] = useState(schedule?.title ?? "");
  const [prompt, setPrompt] = useState(schedule?.prompt ?? "");
  const [untouched] = useState(() => timingOf(schedule?.cadence ?? {}, timeZone));
  const [timing, setTiming] = useState(untouched);
  const [command, setCommand] = useState(schedule?.check?.command ?? "");
  const [network, setNetwork] = useState(schedule?.check?.network ?? false);
  const [inConversation, setInConversation] = useState(schedule?.inConversation ?? false);
  const [verbatim, setVerbatim] = useState(schedule?.verbatim ?? false);
  const cadence = cadenceOf(timing);
  const hasCheck = command.trim() !== "";

  async function save(cadence: Cadence) {
    const check = { command, network };
    if (!schedule) return call("scheduleCreate", { slug, title, prompt, cadence, check, inConversation, verbatim });
    // A new title must neither round the time to the minute, nor renew consent to a command that works as it is.
    const sameCheck = command === schedule.check?.command && network === (schedule.check.network ?? false);
    return call("scheduleUpdate", {
      slug,
      scheduleId: schedule.id,
      title,
      prompt,
      inConversation,
      verbatim,
      cadence: timing === untouched ? null : cadence,
      check: sameCheck && !schedule.checkFailing ? null : check,
    });
  }
  const saving = useMutation({ mutationFn: save, onSuccess: onSaved });

  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        if (cadence) saving.mutate(cadence);
      }}
    >
      <TextField label={t.title} autoFocus required maxLength={120} name="title" value={title} onChange={setTitle} />
      <TextAreaField
        label={t.prompt}
        required
        rows={2}
        placeholder={t.promptExample}
        name="prompt"
        value={prompt}
        onChange={setPrompt}
      />
      {!hasCheck && <Switch label={t.verbatim} checked={verbatim} onChange={setVerbatim} />}
      <TimingFields timing={timing} onChange={setTiming} />
      <TextAreaField
        label={t.check}
        hint={t.checkHint}
        className="input schedule-code"
        rows={command.includes("\n") ? 4 : 1}
        verbatim
        name="command"
        value={command}
        onChange={setCommand}
      />
      {hasCheck && <Reach network={network} onChange={setNetwork} />}
      {!cadence?.at && (hasCheck || !verbatim) && (
        <Switch label={t.inConversation} checked={inConversation} onChange={setInConversation} />
      )}
      <Problem error={saving.error} />
      <DialogActions>
        <Button type="submit" variant="primary" disabled={!cadence} busy={saving.isPending}>
          {schedule ? t.save : t.create}
        </Button>
      </DialogActions>
    </form>
  );
}

function Reach({ network, onChange }: { network: boolean; onChange(network: boolean): void }) {
  const t = useText(text);
  if (useRead("sandboxStatus", {}).data?.name !== "none")
    return <Switch label={t.network} checked={network} onChange={onChange} />;
  return (
    <Notice tone="warning" icon={TriangleAlert}>
      {t.noSandbox}
    </Notice>
  );
}
