import "./usage.css";
import { useBotName } from "../../chat/messaging/authors";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { CapForm } from "./CapForm";
import DefaultCap from "./DefaultCap";
import { text } from "./text";

export default function CapDialog({ slug, onClose }: { slug: string; onClose(): void }) {
  const t = useText(text);
  const name = useBotName(slug);
  const isShared = useRead("spendCap", { slug, price: false }).data?.cap?.isDefault;
  return (
    <Dialog title={isShared ? t.sharedCap : t.capOf(name)} onClose={onClose}>
      {isShared ? <DefaultCap onSaved={onClose} /> : <CapForm slug={slug} onSaved={onClose} />}
    </Dialog>
  );
}
