import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { call, Refused } from "../../core/api/client";
import { queryFor, refresh } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Dialog, DialogActions } from "../../core/ui/Dialog";
import { Loading, Problem } from "../../core/ui/Feedback";
import { TextAreaField, TextField } from "../../core/ui/Field";
import { text } from "./text";

interface Details {
  displayName: string;
  roles: string[];
  description: string;
  /** Left out when untouched: the Bot edits SOUL.md too, and saving a new name must not undo that. */
  persona?: string;
  /** Takes the place of a persona, for a new Bot. */
  gitUrl?: string;
}

export function CreateBotDialog({ onCreated, onClose }: { onCreated(bot: Bot): void; onClose(): void }) {
  const t = useText(text);
  async function create({ gitUrl, ...details }: Details) {
    const { bot } = await (gitUrl ? call("createFromGit", { ...details, gitUrl }) : call("create", details));
    await refresh("list");
    onCreated(bot);
    onClose();
  }
  return (
    <Dialog title={t.newBot} onClose={onClose}>
      <BotForm persona="" action={t.create} save={create} />
    </Dialog>
  );
}

export function EditBotDialog({ bot, onClose }: { bot: Bot; onClose(): void }) {
  const t = useText(text);
  const { slug } = bot;
  // No event tells of a change to SOUL.md, so it is read afresh each time.
  const soul = useQuery({ ...queryFor("persona", { slug }), gcTime: 0 });
  // Kept, since a reconnection reads it again under the open form.
  const [opened, setOpened] = useState<string>();
  if (opened === undefined && soul.data) setOpened(soul.data.persona);
  const [theirs, setTheirs] = useState<string>();
  async function update(details: Details) {
    try {
      await call("update", { slug, patch: { ...details, expectedPersona: theirs ?? opened } });
    } catch (error) {
      if (error instanceof Refused && error.code === "memory-changed")
        setTheirs((await call("persona", { slug })).persona);
      throw error;
    }
    onClose();
  }
  return (
    <Dialog title={t.editBot(bot.displayName)} onClose={onClose}>
      {opened !== undefined ? (
        <BotForm
          bot={bot}
          persona={opened}
          theirs={theirs}
          action={theirs === undefined ? t.save : t.overwrite}
          save={update}
        />
      ) : (
        <Loading error={soul.error} retry={soul.refetch} />
      )}
    </Dialog>
  );
}

interface BotFormProps {
  bot?: Bot;
  persona: string;
  /** The persona that was saved elsewhere while this form was open. */
  theirs?: string;
  action: string;
  save(details: Details): Promise<void>;
}

function BotForm({ bot, persona, theirs, action, save }: BotFormProps) {
  const t = useText(text);
  const [name, setName] = useState(bot?.displayName ?? "");
  const [description, setDescription] = useState(bot?.description ?? "");
  const [typedRoles, setTypedRoles] = useState<string>();
  const [typedPersona, setTypedPersona] = useState<string>();
  const [source, setSource] = useState("fresh");
  const [gitUrl, setGitUrl] = useState("");
  const roles = typedRoles?.split(/[,，、]/).flatMap((role) => role.trim() || []) ?? bot?.roles ?? [];
  const saving = useMutation({ mutationFn: save });
  return (
    <form
      className="form"
      onSubmit={(event) => {
        event.preventDefault();
        const memory = source === "git" ? { gitUrl } : { persona: typedPersona };
        saving.mutate({ displayName: name.trim(), roles, description, ...memory });
      }}
    >
      <TextField label={t.name} autoFocus name="displayName" value={name} onChange={setName} />
      <TextField
        label={t.roles}
        hint={t.rolesHint}
        placeholder={t.rolesExample}
        name="roles"
        value={typedRoles ?? roles.join(", ")}
        onChange={setTypedRoles}
      />
      <TextField
        label={t.description}
        placeholder={t.descriptionExample}
        name="description"
        value={description}
        onChange={setDescription}
      />
      {!bot && (
        <Choice
          label={t.startFrom}
          value={source}
          options={[
            { value: "fresh", label: t.fresh },
            { value: "git", label: t.fromGit },
          ]}
          disabled={saving.isPending}
          onChange={setSource}
        />
      )}
      {source === "git" ? (
        <TextField
          label={t.gitUrl}
          hint={t.gitUrlHint}
          verbatim
          placeholder="git@example.com:you/memory.git"
          name="gitUrl"
          value={gitUrl}
          onChange={setGitUrl}
        />
      ) : (
        <TextAreaField
          label={t.persona}
          hint={t.personaHint}
          rows={6}
          placeholder={t.personaExample}
          name="persona"
          value={typedPersona ?? persona}
          onChange={setTypedPersona}
        />
      )}
      {theirs !== undefined && <TextAreaField label={t.theirs} rows={4} readOnly value={theirs} onChange={() => {}} />}
      <Problem error={saving.error} />
      <DialogActions>
        <Button
          type="submit"
          variant="primary"
          busy={saving.isPending}
          disabled={!(source === "git" ? gitUrl : name).trim()}
        >
          {action}
        </Button>
      </DialogActions>
    </form>
  );
}
