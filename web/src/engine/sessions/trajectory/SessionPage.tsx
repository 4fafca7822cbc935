import "./trajectory.css";
import { ArrowLeft, CircleStop, Hand, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { sessionActions } from "../../../app/layout/features";
import { dmAddress, messageAddress, sessionAddress } from "../../../app/layout/route";
import { Refused } from "../../../core/api/client";
import { useRead } from "../../../core/api/queries";
import type { Bot, Value } from "../../../core/api/types";
import { HostWords } from "../../../core/i18n/host";
import { useText } from "../../../core/i18n/language";
import { Button } from "../../../core/ui/Button";
import { Loading, Notice, Placeholder, Problem } from "../../../core/ui/Feedback";
import { plainLine } from "../SessionRow";
import { SessionList } from "../SessionsEntry";
import { LOOKS, standingOf } from "../standing";
import { text as sessionText } from "../text";
import { useStop } from "../useStop";
import { Disclosure } from "./Disclosure";
import { SteerForm } from "./SteerForm";
import { Trajectory } from "./Trajectory";
import { text } from "./text";

interface SessionPageProps {
  bot: Bot;
  sessionId: string;
  channelId?: string;
  /** The button that shows and hides the sidebar. */
  toggle: ReactNode;
}

export default function SessionPage(props: SessionPageProps) {
  const t = useText(text);
  const { bot, sessionId, toggle } = props;
  const { data, error, refetch } = useRead("sessionDetail", { sessionId });
  const deleted = error instanceof Refused && error.code === "not-found";
  if (data?.session.slug === bot.slug && !deleted) return <Loaded {...props} {...data} />;
  const missing = data || deleted;
  return (
    <>
      <header className="bar">
        <Back bot={bot} />
        <span className="grow" />
        {toggle}
      </header>
      {missing ? (
        <Placeholder icon={SearchX} title={t.missing}>
          <p>{t.missingDetail}</p>
        </Placeholder>
      ) : (
        <Loading error={error} retry={refetch} />
      )}
    </>
  );
}

function Loaded({ bot, channelId, toggle, session, subagents, openCard }: SessionPageProps & Value<"sessionDetail">) {
  const t = useText(text);
  const words = useText(sessionText);
  const { slug, role, title, parentId, status, workspace, assignmentActivity } = session;
  const standing = standingOf(session);
  const { running, stop, isPending, error } = useStop(session);
  const ended = assignmentActivity === "stopping" || assignmentActivity === "stopped";
  return (
    <>
      <header className="bar session-bar">
        <Back bot={bot} />
        <div className="grow">
          <h1 className="truncate">{title ? plainLine(slug, title) : words.role[role]}</h1>
          <p className="truncate hint">
            <span className="session-standing" data-tone={LOOKS[standing][1]}>
              {words.standing[standing]}
            </span>
            {[title ? words.role[role] : bot.displayName, workspace].map((part) => part && ` · ${part}`)}
          </p>
        </div>
        <div className="session-actions">
          {running && (
            <Button small icon={CircleStop} busy={isPending} onClick={stop}>
              {words.stop}
            </Button>
          )}
          {sessionActions().map((Action, index) => (
            <Action key={index} slug={slug} sessionId={session.sessionId} />
          ))}
        </div>
        {toggle}
      </header>
      {subagents.length > 0 && (
        <div className="subagents">
          <Disclosure startsOpen={subagents.length <= 3} summary={t.subagents(subagents.length)}>
            <SessionList sessions={subagents} />
          </Disclosure>
        </div>
      )}
      <Trajectory session={session} />
      <footer className="session-foot">
        <Problem error={error} />
        {status.message && standing !== "compacting" && (
          <Notice tone="warning" icon={TriangleAlert}>
            <HostWords>{status.message}</HostWords>
          </Notice>
        )}
        {openCard && (
          <Notice tone="warning" icon={Hand}>
            {t.asking}{" "}
            <a className="link" href={messageAddress(slug, openCard)}>
              {t.toCard}
            </a>
          </Notice>
        )}
        {parentId ? (
          <p className="hint">
            {t.subagent}{" "}
            <a className="link" href={sessionAddress(slug, parentId)}>
              {t.toParent}
            </a>
          </p>
        ) : ended || session.archived ? (
          <p className="hint">{ended ? t.stoppedForGood : t.archived}</p>
        ) : (
          channelId && <SteerForm session={session} channelId={channelId} running={running} />
        )}
      </footer>
    </>
  );
}

function Back({ bot }: { bot: Bot }) {
  const label = useText(text).back(bot.displayName);
  return (
    <a className="icon-button" href={dmAddress(bot.slug)} aria-label={label} title={label}>
      <ArrowLeft />
    </a>
  );
}
