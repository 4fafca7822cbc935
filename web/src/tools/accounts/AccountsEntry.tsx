import { Settings2, Trash2 } from "lucide-react";
import { openSettings } from "../../app/settings/preferences";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { SectionAction } from "../../core/ui/Section";
import { Switch } from "../../core/ui/Switch";
import MailSends from "./MailSends";
import { text } from "./text";

export default function AccountsEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("accounts", {});
  const watches = useRead("mailWatches", { slug }).data?.watches ?? [];
  const enable = useWrite("accountEnable");
  const end = useWrite("mailWatchRemove");
  return (
    <>
      <SectionAction>
        <IconButton icon={Settings2} label={t.manage} onClick={() => openSettings.set("accounts")} />
      </SectionAction>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.accounts.length === 0 && <p className="hint">{t.noneToEnable}</p>}
      {data?.accounts.map(({ id, kind, name, problem, enabledFor }) => (
        <Switch
          key={id}
          label={name}
          hint={problem ? <HostWords>{problem}</HostWords> : t.kinds[kind]}
          checked={enabledFor.includes(slug)}
          onChange={(enabled) => enable.mutate({ slug, accountId: id, enabled })}
        />
      ))}
      {watches.map(({ id, sender, subject, words, instruction }) => (
        <div key={id} className="inline">
          <div className="grow">
            {t.wakesFor([sender, subject, words].filter(Boolean).join(" · "))}
            <p className="hint">{instruction}</p>
          </div>
          <IconButton icon={Trash2} label={t.endWatch} onClick={() => end.mutate({ slug, watchId: id })} />
        </div>
      ))}
      <Problem error={enable.error ?? end.error} />
      <MailSends slug={slug} />
    </>
  );
}
