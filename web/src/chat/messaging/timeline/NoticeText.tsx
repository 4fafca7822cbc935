import { ChevronRight } from "lucide-react";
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
  if (notice.kind === "hop-limit") return t.hopLimit(notice.hops);
  if (!linked) return t.messaged(name, recipient);
  return (
    <a href={channelAddress(notice.channelId, notice.messageId)}>
      <Avatar slug={notice.toBotSlug} size={16} />
      {t.messaged(name, recipient)}
      <ChevronRight />
    </a>
  );
}
