import "./im.css";
import { History, MessagesSquare, Plus } from "lucide-react";
import { showDialog } from "../app/layout/popups";
import { useRead } from "../core/api/queries";
import type { Bot } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { IconButton } from "../core/ui/Button";
import { Loading } from "../core/ui/Feedback";
import { lazy } from "../core/ui/lazy";
import { SectionAction } from "../core/ui/Section";
import { HEALTH_TONES, type Identity, usePlatformName } from "./model";
import { openChatApp } from "./open";
import { text } from "./text";

const EarlierSendsDialog = lazy(() => import("./EarlierSendsDialog"));

export default function ChatAppsEntry({ bot: { slug, displayName } }: { bot: Bot }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const { data, error, refetch } = useRead("imOverview", { slug });
  const add = <IconButton icon={Plus} label={t.connectApp} onClick={() => openChatApp(slug)} />;
  return (
    <>
      <SectionAction>{add}</SectionAction>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.identities.length === 0 && <p className="hint">{t.none(displayName)}</p>}
      {data?.identities.map(({ id, platform, account, health, chats }) => (
        <button
          key={id}
          type="button"
          className="item im-item"
          data-tone={HEALTH_TONES[health.status]}
          onClick={() => openChatApp(slug, id)}
        >
          <MessagesSquare />
          <span className="grow">
            <span className="truncate">
              {platformName(platform)} · {account.workspace || account.name}
            </span>
            <span className="hint">
              <span className="item-state">{t.health[health.status]}</span> ·{" "}
              {chats.length ? t.chatCount(chats.length) : t.finishSetup}
            </span>
          </span>
        </button>
      ))}
      {data && <EarlierSends slug={slug} bound={data.identities} />}
    </>
  );
}

function EarlierSends({ slug, bound }: { slug: string; bound: Identity[] }) {
  const t = useText(text);
  const all = useRead("imSends", { slug }).data?.sends ?? [];
  const sends = all.filter(({ identityId }) => !bound.some(({ id }) => id === identityId));
  if (sends.length === 0) return null;
  const open = () => showDialog((close) => <EarlierSendsDialog sends={sends} onClose={close} />);
  return (
    <button type="button" className="item im-item" onClick={open}>
      <History />
      {t.earlierSends}
    </button>
  );
}
