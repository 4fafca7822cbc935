import type { RowTarget } from "../../app/layout/features";
import { NameDialog } from "../../app/layout/NameDialog";
import { call } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

export default function NicknameDialog({ channel, onClose }: RowTarget & { onClose(): void }) {
  const t = useText(text);
  const usual = useRead("humanIdentity", {}).data?.name;
  if (!channel) return null;
  return (
    <NameDialog
      title={t.nicknameIn(channel.name)}
      name={channel.humanNickname ?? ""}
      hint={t.nicknameHint}
      fallback={usual}
      maxLength={64}
      save={(name) => call("channelHumanNameSet", { channelId: channel.id, name: name || null })}
      onClose={onClose}
    />
  );
}
