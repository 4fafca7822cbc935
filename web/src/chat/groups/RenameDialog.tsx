import type { RowTarget } from "../../app/layout/features";
import { NameDialog } from "../../app/layout/NameDialog";
import { call } from "../../core/api/client";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

export default function RenameDialog({ channel, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  if (!channel) return null;
  const save = (name: string) => call("channelRename", { channelId: channel.id, name });
  return <NameDialog title={t.renameGroup} name={channel.name} save={save} onClose={onClose} />;
}
