import "../../agent/usage/usage.css";
import { ChevronRight } from "lucide-react";
import { type CSSProperties, useEffect, useState } from "react";
import { DayChart } from "../../agent/usage/DayChart";
import { figures, known } from "../../agent/usage/figures";
import { text as usageText } from "../../agent/usage/text";
import { channelAddress, dmAddress } from "../../app/layout/route";
import { useBot } from "../../bots/identity/useBot";
import { useAuthorName } from "../../chat/messaging/authors";
import { useChannel } from "../../chat/messaging/useChannel";
import { usePages } from "../../core/api/pages";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import type { Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Segments } from "../../core/ui/Choice";
import { Loading } from "../../core/ui/Feedback";
import { ShowMore } from "../../core/ui/ShowMore";
import { createSavedStore, useStore } from "../../core/ui/store";
import { settling } from "./shared";
import { text } from "./text";
import { useFresh } from "./useFresh";

type Traffic = Value<"channelActivityToday">["channels"][number];

/** Charts need not be as prompt as a conversation, and a busy team changes them all the time. */
const SETTLE_MS = 3000;

const readAgain = settling(SETTLE_MS, () => {
  for (const method of ["channelActivityToday", "overviewUsage", "overviewMemory"] as const) void refresh(method);
});

const PERIODS = ["today", "week"] as const;

const chartsShown = createSavedStore("overviewCharts", true);
const tokenPeriod = createSavedStore<(typeof PERIODS)[number]>("overviewPeriod", "week");

/** Folded, it reads nothing. */
export function Statistics() {
  const t = useText(text);
  const shown = useStore(chartsShown);
  return (
    <section aria-label={t.statistics}>
      <h2>
        <button type="button" className="center-fold" aria-expanded={shown} onClick={() => chartsShown.set(!shown)}>
          {t.statistics} <ChevronRight />
        </button>
      </h2>
      {shown && <Charts />}
    </section>
  );
}

function Charts() {
  useEffect(() => {
    const stops = [on("session/changed", readAgain), on("channel/touched", readAgain)];
    return () => {
      for (const stop of stops) stop();
      // Marks its cached pages as stale, for the next visit.
      void refresh("overviewMemory");
    };
  }, []);
  return (
    <div className="center-charts usage">
      <Messages />
      <Tokens />
      <Commits />
    </div>
  );
}

function Messages() {
  const t = useText(text);
  const f = useText(figures);
  const [limit, setLimit] = useState(8);
  const { data, error, refetch } = useFresh("channelActivityToday", { limit });
  return (
    <section className="center-tile" aria-label={t.messagesToday}>
      <h3>{t.messagesToday}</h3>
      {data ? <p className="center-figure">{f.exact(data.messages)}</p> : <Loading error={error} retry={refetch} />}
      {data && data.messages > 0 && (
        <p className="center-legend hint">
          <i data-who="human" /> {t.you} <i data-who="others" /> {t.bots}
        </p>
      )}
      {data?.channels.map((channel) => (
        <ChannelBar key={channel.channelId} traffic={channel} top={data.channels[0]?.count ?? 1} />
      ))}
      {data && data.channelCount > data.channels.length && limit < 1000 && (
        <Button small variant="quiet" onClick={() => setLimit(Math.min(limit * 4, 1000))}>
          {t.more(data.channelCount - data.channels.length)}
        </Button>
      )}
    </section>
  );
}

function ChannelBar({ traffic: { channelId, count, senders }, top }: { traffic: Traffic; top: number }) {
  const t = useText(text);
  const f = useText(figures);
  const [open, setOpen] = useState(false);
  const mine = senders.find(({ author }) => author.kind === "human")?.count ?? 0;
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="center-bar">
        <span className="truncate">{useChannel(channelId).channel?.name}</span>
        <span className="center-track">
          <i data-who="human" style={{ width: `${(mine / top) * 100}%` }} />
          <i data-who="others" style={{ width: `${((count - mine) / top) * 100}%` }} />
        </span>
        <span>{f.exact(count)}</span>
      </summary>
      {open && (
        <p className="center-senders hint">
          {senders.map((sender) => (
            <Sender key={JSON.stringify(sender.author)} sender={sender} />
          ))}
          <a className="link" href={channelAddress(channelId)}>
            {t.open}
          </a>
        </p>
      )}
    </details>
  );
}

function Sender({ sender }: { sender: Traffic["senders"][number] }) {
  return <span>{`${useAuthorName(sender.author)} ${useText(figures).exact(sender.count)}`}</span>;
}

function Tokens() {
  const t = useText(text);
  const u = useText(usageText);
  const f = useText(figures);
  const period = useStore(tokenPeriod);
  const [limit, setLimit] = useState(5);
  const { data, error, refetch } = useFresh("overviewUsage", { period, limit });
  const options = PERIODS.map((value) => ({ value, label: t.periods[value] }));
  const top = data?.bots[0]?.totals.tokens || 1;
  return (
    <section className="center-tile" aria-label={t.tokens}>
      <header>
        <h3>{t.tokens}</h3>
        <Segments label={t.period} value={period} options={options} onChange={tokenPeriod.set} />
      </header>
      {data ? (
        <>
          <p className="center-figure">{f.tokens(known(data.totals, "tokens"))}</p>
          {data.days.length > 1 && (
            <DayChart
              title={t.byDay}
              days={data.days}
              series={[
                { name: u.cached, color: "var(--chart-cached)", of: (day) => day.cachedInput },
                { name: u.uncached, color: "var(--accent)", of: (day) => (day.input ?? 0) - (day.cachedInput ?? 0) },
                { name: u.output, color: "var(--chart-output)", of: (day) => day.output },
              ]}
              format={f.tokens}
              describe={(day) => f.exact(known(day, "tokens"))}
            />
          )}
          {data.bots.map(({ name, totals }) => (
            <p key={name} className="center-bar">
              <BotLink slug={name} />
              <span className="center-track">
                <i data-who="others" style={{ width: `${((totals.tokens ?? 0) / top) * 100}%` }} />
              </span>
              <span>{f.tokens(totals.tokens)}</span>
            </p>
          ))}
          {data.botCount > data.bots.length && limit < 1000 && (
            <Button small variant="quiet" onClick={() => setLimit(Math.min(limit * 4, 1000))}>
              {t.more(data.botCount - data.bots.length)}
            </Button>
          )}
        </>
      ) : (
        <Loading error={error} retry={refetch} />
      )}
    </section>
  );
}

function Commits() {
  const t = useText(text);
  const f = useText(figures);
  const pages = usePages("overviewMemory", {}, ({ nextOffset }) => (nextOffset ? { offset: nextOffset } : undefined));
  const days = pages.data?.pages[0]?.days ?? [];
  // The order follows the Bots' work, so one may have moved between two pages.
  const bots = [...new Map(pages.data?.pages.flatMap((page) => page.bots).map((bot) => [bot.slug, bot])).values()];
  const top = Math.max(1, ...bots.flatMap(({ commits }) => commits ?? []));
  const onDay = (count: number, index: number) => `${f.day(days[index] ?? "")}: ${count}`;
  return (
    <section className="center-tile" aria-label={t.commitsWeek}>
      <h3>{t.commitsWeek}</h3>
      {bots.map(({ slug, commits, uncommitted }) => (
        <p key={slug} className="center-bar">
          <span className="inline">
            <BotLink slug={slug} />
            {uncommitted && <i className="center-dirty" role="img" aria-label={t.uncommitted} title={t.uncommitted} />}
          </span>
          {commits ? (
            <span className="center-week" role="img" aria-label={commits.map(onDay).join(", ")}>
              {commits.map((count, index) => (
                <i
                  key={days[index]}
                  title={onDay(count, index)}
                  style={{ "--share": count ? 0.35 + (0.65 * count) / top : 0 } as CSSProperties}
                />
              ))}
            </span>
          ) : (
            <span className="hint">{t.unreadable}</span>
          )}
          <span>{commits?.reduce((sum, count) => sum + count, 0)}</span>
        </p>
      ))}
      {bots.some(({ uncommitted }) => uncommitted) && (
        <p className="center-legend hint">
          <i className="center-dirty" /> {t.uncommitted}
        </p>
      )}
      <ShowMore pages={pages} />
    </section>
  );
}

function BotLink({ slug }: { slug: string }) {
  return (
    <a className="truncate" href={dmAddress(slug)}>
      {useBot(slug)?.displayName ?? slug}
    </a>
  );
}
