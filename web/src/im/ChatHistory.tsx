import { BotIcon, UserRound } from "lucide-react";
import { useState } from "react";
import { useAuthorName } from "../chat/messaging/authors";
import { useChannel } from "../chat/messaging/useChannel";
import { usePages } from "../core/api/pages";
import type { Value } from "../core/api/types";
import { formats } from "../core/i18n/formats";
import { useText } from "../core/i18n/language";
import { ShowMore } from "../core/ui/ShowMore";
import type { Chat } from "./model";
import { text } from "./text";

/** Who set a chat's settings to what, and when. */
export function ChatHistory({ chat }: { chat: Chat }) {
  const t = useText(text);
  const [open, setOpen] = useState(false);
  return (
    <details className="im-history" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="hint">{t.history}</summary>
      {open && <Edits chat={chat} />}
    </details>
  );
}

function Edits({ chat }: { chat: Chat }) {
  // An edit never changes, so the chat's revision is all that makes this stale.
  const pages = usePages("imGrantHistory", { grantId: chat.id, before: chat.revision + 1 }, ({ edits }) => {
    const last = edits.at(-1)?.revision ?? 1;
    return last > 1 ? { before: last } : undefined;
  });
  return (
    <>
      <ul className="list">
        {pages.data?.pages.flatMap(({ edits }) =>
          edits.map((edit) => <Edit key={edit.revision} chat={chat} edit={edit} />),
        )}
      </ul>
      <ShowMore pages={pages} />
    </>
  );
}

function Edit({ chat, edit }: { chat: Chat; edit: Value<"imGrantHistory">["edits"][number] }) {
  const t = useText(text);
  const format = useText(formats);
  const { changedAt, changedBy, access, choices, groupId } = edit;
  const { collect, wake, count, intervalSeconds, followThreads } = choices;
  const name = useAuthorName(changedBy === "bot" ? { kind: "bot", slug: chat.slug } : { kind: "human" });
  const group = useChannel(groupId).channel?.name;
  const settings = [
    chat.direct ? t.person[access] : t.access[access].label,
    collect && t.collect[collect],
    wake && t.edited.wake(t.wake[wake]),
    count && t.edited.count(count),
    intervalSeconds && t.edited.seconds(intervalSeconds),
    followThreads != null && t.follow[`${followThreads}`],
    group && t.edited.group(group),
  ];
  return (
    <li className="item">
      {changedBy === "bot" ? <BotIcon /> : <UserRound />}
      <div className="grow">
        <p>{settings.filter(Boolean).join(" · ")}</p>
        <p className="hint">
          {name} · <time dateTime={changedAt}>{format.full(changedAt)}</time>
        </p>
      </div>
    </li>
  );
}
