import { ChevronRight } from "lucide-react";
import { ChangeRow } from "../../../agent/undo/ChangeRow";
import { channelAddress } from "../../../app/layout/route";
import { Avatar } from "../../../bots/identity/Avatar";
import type { Message } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { useBotName } from "../authors";
import { text } from "../text";

/** Something that happened, rather than something said. A Bot's message to another links to their DM. */
export function NoticeText({ notice, linked }: { notice: NonNullable<Message["notice"]>; linked?: boolean }) {
  const t = useText(text);
  const name = useBotName(notice.botSlug);
  const recipient = useBotName(notice.kind === "bot-dm" ? notice.toBotSlug : "");
  if (notice.kind === "membership") return t[notice.change](name);
  if (notice.kind === "stopped") return t.stopped(name);
  if (notice.kind === "hop-limit") return t.hopLimit(notice.hops);
  if (notice.kind === "folder-change") return <ChangeRow notice={notice} name={name} linked={linked} />;
  if (!linked) return t.messaged(name, recipient);
  return (
    <a href={channelAddress(notice.channelId, notice.messageId)}>
      <Avatar slug={notice.toBotSlug} size={16} />
      {t.messaged(name, recipient)}
      <ChevronRight />
    </a>
  );
}
