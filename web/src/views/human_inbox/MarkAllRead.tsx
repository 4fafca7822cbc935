import { CheckCheck } from "lucide-react";
import { attempt } from "../../app/layout/popups";
import { call } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { text } from "./text";

export function MarkAllRead() {
  const t = useText(text);
  const anyUnread = useRead("channels", {}).data?.channels.some(({ unread }) => unread > 0);
  return (
    <Button small icon={CheckCheck} disabled={!anyUnread} onClick={() => attempt(() => call("channelMarkAllRead", {}))}>
      {t.markAllRead}
    </Button>
  );
}
