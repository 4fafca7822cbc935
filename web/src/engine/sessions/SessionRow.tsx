import { CircleStop, LoaderCircle } from "lucide-react";
import { route, sessionAddress } from "../../app/layout/route";
import { excerpt } from "../../chat/messaging/excerpt";
import type { Session } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { useStore } from "../../core/ui/store";
import { LOOKS, standingOf } from "./standing";
import { text } from "./text";
import { useStop } from "./useStop";

/** The start of a Bot's Markdown, as one plain line. */
export const plainLine = (slug: string, body: string) => excerpt({ author: { kind: "bot", slug }, body });

export function SessionRow({ session }: { session: Session }) {
  const t = useText(text);
  const format = useText(formats);
  const { slug, sessionId, role, title, status, latestReport, updatedAt } = session;
  const open = useStore(route).sessionId === sessionId;
  const standing = standingOf(session);
  const [Icon, tone] = LOOKS[standing];
  const { running, stop, isPending, error } = useStop(session);
  return (
    <li className="item" data-tone={tone}>
      <Icon className={Icon === LoaderCircle ? "spin" : undefined} />
      <div className="grow">
        <a className="clamp" href={sessionAddress(slug, sessionId)} aria-current={open && "page"}>
          {title ? plainLine(slug, title) : t.role[role]}
        </a>
        <p className="hint">
          <span className="item-state">{t.standing[standing]}</span> ·{" "}
          {standing === "working" && status.tool && `${status.tool} · `}
          <time dateTime={updatedAt}>{format.recent(updatedAt)}</time>
        </p>
        {latestReport && <p className="hint clamp">{plainLine(slug, latestReport.summary)}</p>}
        <Problem error={error} />
      </div>
      {/* An Orchestrator's Stop is in the working row. */}
      {running && role === "assignment" && (
        <IconButton icon={CircleStop} label={t.stop} disabled={isPending} onClick={stop} />
      )}
    </li>
  );
}
