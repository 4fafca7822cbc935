import "./usage.css";
import { useBotName } from "../../chat/messaging/authors";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { CapForm } from "./CapForm";
import { text } from "./text";

export default function CapDialog({ slug, onClose }: { slug: string; onClose(): void }) {
  const t = useText(text);
  return (
    <Dialog title={t.capOf(useBotName(slug))} onClose={onClose}>
      <CapForm slug={slug} onSaved={onClose} />
    </Dialog>
  );
}
