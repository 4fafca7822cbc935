import type { RowTarget } from "../../app/layout/features";
import { call } from "../../core/api/client";
import { useText } from "../../core/i18n/language";
import { Confirm } from "../../core/ui/Confirm";
import { text } from "./text";

export default function DisbandDialog({ channel, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  if (!channel) return null;
  const run = () => call("channelGroupDelete", { channelId: channel.id });
  return (
    <Confirm
      title={t.disbandTitle(channel.name)}
      detail={t.disbandDetail}
      action={t.disband}
      run={run}
      onClose={onClose}
    />
  );
}
