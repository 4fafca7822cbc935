import "./overview.css";
import { CircleCheck } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { dmAddress } from "../../app/layout/route";
import { LiveAvatar } from "../../bots/identity/Avatar";
import { refresh, useRead } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import type { Bot, Session } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { useStore } from "../../core/ui/store";
import { SessionRow } from "../../engine/sessions/SessionRow";
import { snapshot } from "../activity/activity";
import { StatusLine } from "../activity/StatusLine";
import { ItemList } from "./ItemList";
import { MarkAllRead } from "./MarkAllRead";
import { Statistics } from "./Statistics";
import { OVERVIEW } from "./shared";
import { text } from "./text";
import { useFresh } from "./useFresh";

const PAGE = 24;

export default function OverviewPage({ menu }: { menu: ReactNode }) {
  const t = useText(text);
  const actions = useRead("humanAttentionStatus", {}).data?.actions;
  const allClear = (
    <p className="center-note">
      <CircleCheck /> {t.empty.actions[0]}
    </p>
  );
  return (
    <>
      <header className="bar">
        {menu}
        <h1 className="grow truncate">{useText(OVERVIEW)}</h1>
        <MarkAllRead />
      </header>
      <div className="center-scroll">
        <div className="center-overview">
          <section aria-label={t.needsYou}>
            <h2>
              {t.needsYou} {actions ? <span className="tag">{actions}</span> : null}
            </h2>
            <ItemList view="actions" limit={3} empty={allClear} />
          </section>
          <Team />
          <Statistics />
        </div>
      </div>
    </>
  );
}

function Team() {
  const t = useText(text);
  const [limit, setLimit] = useState(PAGE);
  const [idleShown, setIdleShown] = useState(0);
  const { data, error, refetch } = useFresh("activityOverview", { limit });
  useEffect(() => on("session/changed", () => refresh("activityOverview")), []);
  const bots = new Map(useRead("list", {}).data?.bots.map((bot) => [bot.slug, bot]));
  const live = new Set(data?.bots.map(({ slug }) => slug));
  const cut = data && data.total > live.size;
  const heldUp = useStore(snapshot)?.heldUp;
  const resting = [...bots.values()].filter(({ slug, standing }) => !live.has(slug) && standing !== "archived");
  const stuck = resting.filter(({ slug }) => heldUp?.has(slug));
  const idle = resting.filter(({ slug }) => !heldUp?.has(slug));
  return (
    <>
      {stuck.length > 0 && (
        <section aria-label={t.heldUp}>
          <h2>
            {t.heldUp} <span className="tag">{stuck.length}</span>
          </h2>
          <ul className="list center-bots">
            {stuck.map((bot) => (
              <BotTile key={bot.slug} bot={bot} sessions={[]} />
            ))}
          </ul>
        </section>
      )}
      <section aria-label={t.atWork}>
        <h2>
          {t.atWork} {data?.total ? <span className="tag">{data.total}</span> : null}
        </h2>
        {!data && <Loading error={error} retry={refetch} />}
        {data?.total === 0 && <p className="center-note">{t.nobodyAtWork}</p>}
        <ul className="list center-bots">
          {data?.bots.map(({ slug, sessions }) => {
            const bot = bots.get(slug);
            return bot && <BotTile key={slug} bot={bot} sessions={sessions} />;
          })}
          {!cut && idle.slice(0, idleShown).map((bot) => <BotTile key={bot.slug} bot={bot} sessions={[]} />)}
        </ul>
        {cut && (
          <Button small variant="quiet" onClick={() => setLimit(Math.min(limit * 2, 1000))}>
            {t.moreBots(data.total - live.size)}
          </Button>
        )}
        {data && !cut && idle.length > idleShown && (
          <Button small variant="quiet" onClick={() => setIdleShown(idleShown + 2 * PAGE)}>
            {t.showIdle(idle.length - idleShown)}
          </Button>
        )}
      </section>
    </>
  );
}

function BotTile({ bot, sessions }: { bot: Bot; sessions: Session[] }) {
  return (
    <li className="center-tile">
      <a className="center-bot" href={dmAddress(bot.slug)}>
        <LiveAvatar bot={bot} />
        <div className="grow">
          <p className="truncate">
            <strong>{bot.displayName}</strong>
          </p>
          <p className="truncate hint">
            <StatusLine bot={bot} />
          </p>
        </div>
      </a>
      {sessions.length > 0 && (
        <ul className="list">
          {sessions.map((session) => (
            <SessionRow key={session.sessionId} session={session} />
          ))}
        </ul>
      )}
    </li>
  );
}
