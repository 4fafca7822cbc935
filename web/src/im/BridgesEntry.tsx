import "./im.css";
import { Hash } from "lucide-react";
import { useState } from "react";
import { useBot } from "../bots/identity/useBot";
import { useRead } from "../core/api/queries";
import type { Channel } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Dialog } from "../core/ui/Dialog";
import { Loading } from "../core/ui/Feedback";
import { Section } from "../core/ui/Section";
import { ChatSettings } from "./ChatSettings";
import { type Chat, usePlatformName } from "./model";
import { text } from "./text";

export default function BridgesEntry({ channel }: { channel: Channel }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("imBridges", { channelId: channel.id });
  return (
    <Section title={t.bridges}>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.chats.length === 0 && <p className="hint">{t.noBridges}</p>}
      {data?.chats.map((chat) => (
        <Bridge key={chat.id} chat={chat} />
      ))}
    </Section>
  );
}

function Bridge({ chat }: { chat: Chat }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const [open, setOpen] = useState(false);
  const title = `${platformName(chat.platform)} · ${chat.name}`;
  const receiver = useBot(chat.slug)?.displayName ?? chat.account;
  return (
    <>
      <button type="button" className="item im-item" onClick={() => setOpen(true)}>
        <Hash />
        <span className="grow">
          <span className="truncate">{title}</span>
          <span className="hint">
            {t.collect[chat.policy.collect]} · {t.through(receiver)}
          </span>
        </span>
      </button>
      {open && (
        <Dialog shape="wide" title={title} onClose={() => setOpen(false)}>
          <ChatSettings chat={chat} onDone={() => setOpen(false)} />
        </Dialog>
      )}
    </>
  );
}
