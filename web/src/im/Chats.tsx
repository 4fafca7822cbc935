import { Hash, RefreshCw, Settings2, User } from "lucide-react";
import { useState } from "react";
import { useMoment } from "../agent/schedules/moments";
import { useWrite } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Button, IconButton } from "../core/ui/Button";
import { Problem } from "../core/ui/Feedback";
import { ChatSettings } from "./ChatSettings";
import type { Chat, Identity } from "./model";
import { Pairing } from "./Pairing";
import { text } from "./text";

const MOST_SHOWN = 8;

export function Chats({ identity }: { identity: Identity }) {
  const t = useText(text);
  return (
    <>
      {identity.chats.length > 0 && (
        <ul className="list im-rows" aria-label={t.authorisedChats}>
          {identity.chats.map((chat) => (
            <ChatRow key={chat.id} chat={chat} />
          ))}
        </ul>
      )}
      <div className="field">
        <h3>{t.addGroupChat}</h3>
        <SeenChats identity={identity} />
      </div>
      <div className="field">
        <h3>{t.directChats}</h3>
        {!identity.progress.paired && <Pairing identity={identity} access="owner" />}
        <Pairing identity={identity} access="guests" />
      </div>
    </>
  );
}

function ChatRow({ chat }: { chat: Chat }) {
  const t = useText(text);
  const moment = useMoment();
  const [open, setOpen] = useState(false);
  const facts = chat.direct
    ? [t.person[chat.access]]
    : [t.access[chat.access].label, t.collect[chat.policy.collect], chat.groupId && t.toGroup];
  return (
    <li aria-label={chat.name}>
      <div className="inline">
        {chat.direct ? <User /> : <Hash />}
        <div className="grow">
          <strong>{chat.name}</strong>
          <p className="hint">
            {[...facts, chat.lastHeardAt && t.lastHeard(moment(chat.lastHeardAt))].filter(Boolean).join(" · ")}
          </p>
        </div>
        <IconButton
          icon={Settings2}
          label={t.settingsOf(chat.name)}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        />
      </div>
      {open && <ChatSettings chat={chat} onDone={() => setOpen(false)} />}
    </li>
  );
}

/** Group chats that the account is in, and where it is not yet heard. */
export function SeenChats({ identity }: { identity: Identity }) {
  const t = useText(text);
  const moment = useMoment();
  const { id: identityId, seenChats, account } = identity;
  const [query, setQuery] = useState("");
  const authorise = useWrite("imGrantCreate");
  const look = useWrite("imChatsRefresh");
  const shown = seenChats.filter(({ name }) => name.toLowerCase().includes(query.toLowerCase())).slice(0, MOST_SHOWN);
  return (
    <div className="im-seen">
      <div className="inline">
        <p className="hint grow">{seenChats.length ? t.guestWarning : t.noSeenChats(account.name)}</p>
        <IconButton icon={RefreshCw} label={t.lookAgain} onClick={() => look.mutate({ identityId })} />
      </div>
      {(seenChats.length > MOST_SHOWN || query) && (
        <input
          className="input"
          type="search"
          aria-label={t.findChat}
          placeholder={t.findChat}
          value={query}
          onChange={(event) => setQuery(event.target.value)}
        />
      )}
      {shown.length > 0 && (
        <ul className="list im-rows">
          {shown.map(({ chatId, name, mentionedAt }) => (
            <li key={chatId} aria-label={name}>
              <div className="inline">
                <Hash />
                <div className="grow">
                  {name}
                  {mentionedAt && <p className="hint">{t.mentionedAt(moment(mentionedAt))}</p>}
                </div>
                <Button small onClick={() => authorise.mutate({ identityId, chatId })}>
                  {t.authorise}
                </Button>
              </div>
            </li>
          ))}
        </ul>
      )}
      <Problem error={authorise.error ?? look.error} />
    </div>
  );
}
