import "./gui.css";
import { usePages } from "../../core/api/pages";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { ShowMore } from "../../core/ui/ShowMore";
import type { Whose } from "./DeviceEntry";
import { text } from "./text";

const PAGE = 50;

export default function AuditDialog({ slug, hand, title, onClose }: Whose & { title: string; onClose(): void }) {
  const t = useText(text);
  const format = useText(formats);
  const pages = usePages("handAudit", { slug, hand, limit: PAGE }, ({ entries }) =>
    entries.length === PAGE ? { before: entries.at(-1)?.seq } : undefined,
  );
  const entries = pages.data?.pages.flatMap((page) => page.entries);
  return (
    <Dialog title={title} shape="wide" onClose={onClose}>
      <p className="hint">{entries?.length === 0 ? t.noEntries : t.auditHint}</p>
      <ul className="list audit">
        {entries?.map((entry) => (
          <li key={entry.seq}>
            <time className="hint" dateTime={entry.at} title={format.full(entry.at)}>
              {format.recent(entry.at)}
            </time>
            {!t.byYou[entry.action] && <code>{entry.action}</code>}
            <span className="grow">{t.byYou[entry.action] ?? entry.summary}</span>
            {entry.outcome !== "ok" && <span className="tag">{entry.outcome}</span>}
          </li>
        ))}
      </ul>
      <ShowMore pages={pages} />
    </Dialog>
  );
}
