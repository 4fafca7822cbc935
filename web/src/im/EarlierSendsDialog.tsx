import { useText } from "../core/i18n/language";
import { Dialog } from "../core/ui/Dialog";
import type { Send } from "./model";
import { SendList } from "./Sends";
import { text } from "./text";

/** What a Bot sent through identities that it no longer has. */
export default function EarlierSendsDialog({ sends, onClose }: { sends: Send[]; onClose(): void }) {
  const t = useText(text);
  return (
    <Dialog title={t.earlierSends} onClose={onClose}>
      <div className="form">
        <SendList sends={sends} />
      </div>
    </Dialog>
  );
}
