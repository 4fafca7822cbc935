import "./sessions.css";
import { ChevronRight, FolderTree } from "lucide-react";
import { usePages } from "../../core/api/pages";
import type { Bot, Session } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Segments } from "../../core/ui/Choice";
import { Section, useFolded } from "../../core/ui/Section";
import { ShowMore } from "../../core/ui/ShowMore";
import { useView } from "./preferences";
import { SessionRow } from "./SessionRow";
import { text } from "./text";

const PAGE = 15;

export function SessionsEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const [{ range, byWorkspace, folded }, change] = useView(bot.slug);
  const hidden = useFolded();
  const pages = usePages(
    "sessions",
    { slug: bot.slug, range, limit: PAGE },
    ({ nextOffset }) => (nextOffset ? { offset: nextOffset } : undefined),
    !hidden,
  );
  // A new Assignment pushes a row from one page onto the next.
  const sessions = [
    ...new Map(pages.data?.pages.flatMap((page) => page.sessions).map((each) => [each.sessionId, each])).values(),
  ];
  const workspaceOf = ({ workspace, role }: Session) => workspace ?? (role === "orchestrator" ? "memory" : "scratch");

  const controls = !hidden && (
    <span className="session-controls">
      <Segments
        label={t.range}
        value={range}
        options={[
          { value: "current", label: t.current },
          { value: "all", label: t.all },
        ]}
        onChange={(value) => change({ range: value })}
      />
      <IconButton
        icon={FolderTree}
        label={t.byWorkspace}
        aria-pressed={byWorkspace}
        onClick={() => change({ byWorkspace: !byWorkspace })}
      />
    </span>
  );
  return (
    <Section title={t.title} action={controls}>
      {byWorkspace ? (
        [...new Set(sessions.map(workspaceOf))].map((workspace) => {
          const open = !folded.includes(workspace);
          const toggled = open ? [...folded, workspace] : folded.filter((each) => each !== workspace);
          return (
            <div key={workspace} className="session-group">
              <button
                type="button"
                aria-expanded={open}
                title={t.workspace[workspace] ?? workspace}
                onClick={() => change({ folded: toggled })}
              >
                <ChevronRight />
                <span className="truncate">{t.workspace[workspace] ?? (workspace.split("/").at(-1) || workspace)}</span>
              </button>
              {open && <SessionList sessions={sessions.filter((each) => workspaceOf(each) === workspace)} />}
            </div>
          );
        })
      ) : (
        <SessionList sessions={sessions} />
      )}
      {sessions.length === 1 && <p className="hint">{t.none(bot.displayName)}</p>}
      <ShowMore pages={pages} />
    </Section>
  );
}

export function SessionList({ sessions }: { sessions: Session[] }) {
  return (
    <ul className="list">
      {sessions.map((session) => (
        <SessionRow key={session.sessionId} session={session} />
      ))}
    </ul>
  );
}
