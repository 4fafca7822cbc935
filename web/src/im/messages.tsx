/** What chat apps add to a message's row. Neither loads anything for a message that has no part in one. */
import { Info } from "lucide-react";
import type { MessageProps } from "../app/layout/features";
import { showDialog } from "../app/layout/popups";
import { defineText, useText } from "../core/i18n/language";
import { IconButton } from "../core/ui/Button";
import { lazy } from "../core/ui/lazy";

const Delivery = lazy(() => import("./Delivery"));
const SourceDialog = lazy(() => import("./SourceDialog"));

const sourceDetails = defineText("Source details", "来源详情");

export function DeliveryFooter({ message: { id, author }, channelId }: MessageProps) {
  if (author.kind !== "bot" || !channelId.startsWith("im-")) return null;
  return <Delivery messageId={id} />;
}

export function SourceButton({ message: { id, author } }: MessageProps) {
  const label = useText(sourceDetails);
  const open = () => showDialog((close) => <SourceDialog title={label} messageId={id} onClose={close} />);
  return author.kind === "bridged" && <IconButton icon={Info} label={label} onClick={open} />;
}
