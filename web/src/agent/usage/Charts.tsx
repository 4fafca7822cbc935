import { useState } from "react";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { DayChart } from "./DayChart";
import { figures, known, type Report, type Totals } from "./figures";
import { text } from "./text";

export function Charts({ slug, usage }: { slug: string; usage: Report }) {
  const t = useText(text);
  const f = useText(figures);
  const { totals, allTime, days } = usage;
  const tiles = [
    [t.tokens, f.tokens(totals.tokens), t.allTime(f.tokens(allTime.tokens))],
    [t.cost, f.dollars(totals.cost), allTime.cost != null && t.allTime(f.dollars(allTime.cost))],
    [
      t.cacheRatio,
      f.percent(totals.cacheRatio),
      allTime.cacheRatio != null && t.allTime(f.percent(allTime.cacheRatio)),
    ],
    [t.requests, f.exact(totals.requests), t.failed(f.exact(totals.failed))],
  ] as const;
  const buckets = (of: Totals) =>
    [
      `${t.input} ${f.exact(of.input)}`,
      `${t.cached} ${f.exact(of.cachedInput)}`,
      ...(of.cacheWrite ? [`${t.cacheWrite} ${f.exact(of.cacheWrite)}`] : []),
      `${t.output} ${f.exact(of.output)}`,
    ].join(" · ");
  return (
    <>
      <dl className="usage-tiles">
        {tiles.map(([name, figure, note]) => (
          <div key={name}>
            <dt className="hint">{name}</dt>
            <dd>
              <strong>{figure}</strong>
              <span className="hint">{note}</span>
            </dd>
          </div>
        ))}
      </dl>
      <div className="usage-charts">
        <DayChart
          title={t.tokens}
          days={days}
          series={[
            { name: t.cached, color: "var(--chart-cached)", of: (day) => day.cachedInput },
            { name: t.uncached, color: "var(--accent)", of: (day) => (day.input ?? 0) - (day.cachedInput ?? 0) },
            { name: t.output, color: "var(--chart-output)", of: (day) => day.output },
          ]}
          format={f.tokens}
          describe={(day) => (day.requests ? buckets(day) : "0")}
        />
        <DayChart
          title={t.cost}
          days={days}
          series={[{ name: t.cost, color: "var(--chart-cost)", of: (day) => day.cost }]}
          format={f.dollars}
          describe={(day) => f.dollars(known(day, "cost"))}
        />
        <DayChart
          title={t.cacheRatio}
          days={days}
          series={[{ name: t.cacheRatio, color: "var(--chart-cached)", of: (day) => day.cacheRatio }]}
          top={1}
          format={f.percent}
          describe={(day) => f.percent(day.cacheRatio)}
        />
      </div>
      <Shares slug={slug} usage={usage} describe={buckets} />
      <p className="hint">
        {t.estimate} {totals.unpriced > 0 && t.unpriced(f.exact(totals.unpriced))}{" "}
        {totals.unreported > 0 && t.unreported(f.exact(totals.unreported))}
      </p>
    </>
  );
}

function Shares({ slug, usage, describe }: { slug: string; usage: Report; describe(totals: Totals): string }) {
  const t = useText(text);
  const f = useText(figures);
  const [by, setBy] = useState<"models" | "providers" | "purposes">("models");
  const schedules = useRead("schedules", { slug }).data?.schedules;
  const purposes: Record<string, string> = t.purposes;
  const purposeOf = (name: string) =>
    purposes[name] ?? t.schedule(schedules?.find(({ id }) => name === `schedule:${id}`)?.title ?? t.deleted);
  return (
    <div className="usage-shares">
      <fieldset className="inline" aria-label={t.groupBy}>
        <button type="button" aria-pressed={by === "models"} onClick={() => setBy("models")}>
          {t.byModel}
        </button>
        <button type="button" aria-pressed={by === "providers"} onClick={() => setBy("providers")}>
          {t.byProvider}
        </button>
        <button type="button" aria-pressed={by === "purposes"} onClick={() => setBy("purposes")}>
          {t.byPurpose}
        </button>
      </fieldset>
      <ul className="list">
        {usage[by].map(({ name, totals }) => (
          <li key={name} title={describe(totals)}>
            <span className="truncate">{by === "purposes" ? purposeOf(name) : name}</span>
            <span className="usage-share">
              <i style={{ width: `${((totals.tokens ?? 0) / (usage.totals.tokens || 1)) * 100}%` }} />
            </span>
            <span>{f.tokens(totals.tokens)}</span>
            <span className="hint">{f.dollars(totals.cost)}</span>
          </li>
        ))}
      </ul>
    </div>
  );
}
