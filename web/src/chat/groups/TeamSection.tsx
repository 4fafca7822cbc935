import { useMutation } from "@tanstack/react-query";
import { type ComponentProps, type FormEvent, useState } from "react";
import { call } from "../../core/api/client";
import { refresh, useRead } from "../../core/api/queries";
import type { Args } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Field } from "../../core/ui/Field";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";

async function saveName(name: string) {
  await call("humanNameSet", { name: name.trim() || null });
  await refresh("humanIdentity");
}

async function saveSettings(change: Args<"teamSettingsSet">) {
  await call("teamSettingsSet", change);
  await refresh("teamSettings");
}

export default function TeamSection() {
  const t = useText(text);
  const you = useRead("humanIdentity", {}).data;
  const { data: team, error, refetch } = useRead("teamSettings", {});
  const flip = useMutation({ mutationFn: saveSettings });
  if (!you || !team) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form">
      <SavedField
        label={t.yourName}
        hint={t.yourNameHint}
        saved={you.displayName ?? ""}
        save={saveName}
        maxLength={64}
        placeholder={t.human}
      />
      <Switch
        label={t.autoAccept}
        hint={t.autoAcceptHint}
        checked={team.autoAcceptInvites}
        onChange={(autoAcceptInvites) => flip.mutate({ autoAcceptInvites })}
      />
      <Problem error={flip.error} />
      <SavedField
        label={t.hopLimit}
        hint={t.hopLimitHint}
        saved={String(team.hopLimit)}
        save={(typed) => saveSettings({ hopLimit: Number(typed) })}
        type="number"
        min={1}
        max={1000}
        required
        style={{ width: 96 }}
      />
    </div>
  );
}

interface SavedFieldProps extends ComponentProps<"input"> {
  label: string;
  hint: string;
  saved: string;
  save(typed: string): Promise<void>;
}

function SavedField({ label, hint, saved, save, ...input }: SavedFieldProps) {
  const t = useText(text);
  const [typed, setTyped] = useState<string>();
  const saving = useMutation({ mutationFn: save, onSuccess: () => setTyped(undefined) });
  function submit(event: FormEvent) {
    event.preventDefault();
    if (typed !== undefined) saving.mutate(typed);
  }
  return (
    <form className="form" onSubmit={submit}>
      <Field label={label} hint={hint}>
        {(control) => (
          <div className="inline">
            <input
              {...control}
              {...input}
              className="input"
              value={typed ?? saved}
              onChange={(event) => setTyped(event.target.value)}
            />
            <Button type="submit" variant="primary" disabled={typed === undefined} busy={saving.isPending}>
              {t.save}
            </Button>
          </div>
        )}
      </Field>
      <Problem error={saving.error} />
    </form>
  );
}
