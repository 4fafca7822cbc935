import { Eraser } from "lucide-react";
import type { MessageProps } from "../../app/layout/features";
import { showDialog } from "../../app/layout/popups";
import { defineText, useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { lazy } from "../../core/ui/lazy";

const PurgeDialog = lazy(() => import("./PurgeDialog"));
const label = defineText("Purge message…", "清除消息…");

export function PurgeButton({ message, channelId }: MessageProps) {
  const open = () =>
    showDialog((close) => <PurgeDialog channel={{ id: channelId }} messageId={message.id} onClose={close} />);
  return <IconButton icon={Eraser} label={useText(label)} onClick={open} />;
}
