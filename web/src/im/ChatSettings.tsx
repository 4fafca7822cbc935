import { CircleAlert } from "lucide-react";
import { type FormEvent, useState } from "react";
import { channelAddress } from "../app/layout/route";
import { useRead, useWrite } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Choice } from "../core/ui/Choice";
import { Notice, Problem } from "../core/ui/Feedback";
import { SelectField } from "../core/ui/Field";
import { ChatHistory } from "./ChatHistory";
import type { Chat } from "./model";
import { PolicyFields } from "./PolicyFields";
import { text } from "./text";

export function ChatSettings({ chat, onDone }: { chat: Chat; onDone(): void }) {
  const t = useText(text);
  const { id: grantId, slug, direct } = chat;
  // Until it is touched, the form follows what the Bot or another window saves.
  const [draft, setDraft] = useState<Chat>();
  const { access, choices, groupId, revision } = draft ?? chat;
  const edit = (change: Partial<Chat>) => setDraft({ ...(draft ?? chat), ...change });
  const [ending, setEnding] = useState(false);
  const save = useWrite("imGrantSet");
  const revoke = useWrite("imGrantRevoke");
  const defaults = useRead("imPlatforms", { slug }).data?.platforms.find(({ id }) => id === chat.platform)?.defaults;
  const groups = useRead("channels", {}).data?.channels.filter(
    ({ type, members }) => type === "group" && members.includes(slug),
  );
  const isOwner = direct && chat.access === "owner";
  const levels = direct ? (["guests", "trusted"] as const) : (["owner", "guests", "trusted"] as const);
  const options = levels.map((value) => ({ value, ...t.access[value], ...(direct && { label: t.person[value] }) }));
  const stale = revision !== chat.revision && !save.isPending;
  function discard() {
    setDraft(undefined);
    save.reset();
  }
  function submit(event: FormEvent) {
    event.preventDefault();
    save.mutate({ grantId, access, choices, groupId, expectedRevision: revision }, { onSuccess: onDone });
  }
  return (
    <form className="form im-settings" onSubmit={submit}>
      {isOwner ? (
        <p className="hint">{t.ownerPowers}</p>
      ) : (
        <Choice label={t.whoIsHeard} value={access} options={options} onChange={(access) => edit({ access })} />
      )}
      {chat.hearsOnlyMentions && (
        <Notice tone="warning" icon={CircleAlert}>
          {t.onlyMentions}
        </Notice>
      )}
      {!direct && <PolicyFields choices={choices} inherited={defaults} onChange={(choices) => edit({ choices })} />}
      {!direct && (
        <SelectField
          label={t.target}
          hint={groupId && t.targetHint}
          value={groupId ?? ""}
          onChange={(id) => edit({ groupId: id || undefined })}
        >
          <option value="">{t.inboxOnly}</option>
          {groups?.map(({ id, name }) => (
            <option key={id} value={id}>
              {name}
            </option>
          ))}
        </SelectField>
      )}
      {chat.revision > 1 && <ChatHistory chat={chat} />}
      {stale && (
        <Notice
          tone="warning"
          icon={CircleAlert}
          action={
            <Button small onClick={discard}>
              {t.loadCurrent}
            </Button>
          }
        >
          {t.changedMeanwhile}
        </Notice>
      )}
      <Problem error={stale ? revoke.error : (save.error ?? revoke.error)} />
      <div className="actions">
        {chat.lastChannelId && (
          <a className="link grow" href={channelAddress(chat.lastChannelId)} target="_blank" rel="noreferrer">
            {t.latestThread}
          </a>
        )}
        <Button
          small
          variant={ending ? "danger" : "plain"}
          busy={revoke.isPending}
          onClick={() => (ending ? revoke.mutate({ grantId }, { onSuccess: onDone }) : setEnding(true))}
        >
          {ending ? t.confirmRevoke : direct ? t.unpair : t.revoke}
        </Button>
        {!isOwner && (
          <Button small type="submit" variant="primary" disabled={stale} busy={save.isPending}>
            {t.save}
          </Button>
        )}
      </div>
    </form>
  );
}
