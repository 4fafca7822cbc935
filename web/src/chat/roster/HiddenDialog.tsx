import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { addressOf, useRoster } from "./entries";
import { EntryAvatar, Unread } from "./faces";
import { batch } from "./moves";
import { text } from "./text";

export default function HiddenDialog({ onClose }: { onClose(): void }) {
  const t = useText(text);
  const hidden = useRoster()?.hidden ?? [];
  const restore = (channelIds: string[]) => batch({ action: "unhide", channelIds });
  return (
    <Dialog title={t.hidden} onClose={onClose}>
      <div className="form">
        <p className="hint">{hidden.length > 0 ? t.hiddenDetail : t.nothingHidden}</p>
        <ul className="list roster-hidden">
          {hidden.map((entry) => (
            <li key={entry.id} className="inline">
              <EntryAvatar bot={entry.bot} channel={entry.channel} size={28} />
              <a className="grow truncate link" href={addressOf(entry)} onClick={onClose}>
                {entry.name}
              </a>
              <Unread count={entry.channel?.unread ?? 0} />
              <Button small aria-label={t.showOne(entry.name)} onClick={() => restore([entry.id])}>
                {t.show}
              </Button>
            </li>
          ))}
        </ul>
        {hidden.length > 1 && (
          <div className="actions">
            <Button onClick={() => restore(hidden.map(({ id }) => id))}>{t.showAll}</Button>
          </div>
        )}
      </div>
    </Dialog>
  );
}
