import { type KeyboardEvent, useState } from "react";
import { useText } from "../../core/i18n/language";
import { figures, type Share, type Totals } from "./figures";

export interface Series {
  name: string;
  color: string;
  of(totals: Totals): number | null | undefined;
}

interface DayChartProps {
  title: string;
  days: Share[];
  /** Stacked, the first at the bottom. */
  series: Series[];
  /** The top of the scale. By default the tallest bar. */
  top?: number;
  format(value?: number | null): string;
  /** The figures of one day, in words. */
  describe(totals: Totals): string;
}

const HEIGHT = 100;

/** A bar for each day. Pointing at one, or the arrow keys, show its figures. */
export function DayChart({ title, days, series, top, format, describe }: DayChartProps) {
  const f = useText(figures);
  const [pointed, setPointed] = useState<number>();
  const last = days.length - 1;
  const index = Math.min(pointed ?? last, last);
  const shown = days[index];
  if (!shown) return null;

  const stack = (totals: Totals, count = series.length) =>
    series.slice(0, count).reduce((sum, each) => sum + (each.of(totals) ?? 0), 0);
  const tallest = top ?? Math.max(...days.map(({ totals }) => stack(totals)));
  const scale = tallest ? HEIGHT / tallest : 0;
  const width = Math.min(0.7, days.length / 10);
  const reading = `${f.day(shown.name)} · ${describe(shown.totals)}`;

  function move(event: KeyboardEvent) {
    const to = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: last }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    setPointed(Math.max(0, Math.min(last, to)));
  }

  return (
    <figure className="day-chart">
      <figcaption>
        <h3>{title}</h3>
        {series.length > 1 &&
          series.map(({ name, color }) => (
            <span key={name} className="hint">
              <i style={{ background: color }} /> {name}
            </span>
          ))}
      </figcaption>
      <span className="hint">{tallest ? format(tallest) : "\u00a0"}</span>
      <div
        role="slider"
        tabIndex={0}
        aria-label={title}
        aria-valuemin={0}
        aria-valuemax={last}
        aria-valuenow={index}
        aria-valuetext={reading}
        onKeyDown={move}
      >
        <svg viewBox={`0 0 ${days.length} ${HEIGHT}`} preserveAspectRatio="none" aria-hidden="true">
          {days.map(({ name, totals }, x) => (
            <g key={name} onPointerEnter={() => setPointed(x)}>
              <rect x={x} width={1} height={HEIGHT} fill={x === index ? "var(--hover)" : "transparent"} />
              {series.map((each, level) => (
                <rect
                  key={each.name}
                  x={x + (1 - width) / 2}
                  y={HEIGHT - stack(totals, level + 1) * scale}
                  width={width}
                  height={(each.of(totals) ?? 0) * scale}
                  fill={each.color}
                />
              ))}
            </g>
          ))}
        </svg>
      </div>
      <div className="day-axis hint" aria-hidden="true">
        {[...new Set([days[0], days[last]])].map((day) => day && <span key={day.name}>{f.day(day.name)}</span>)}
      </div>
      <p className="day-reading">{reading}</p>
    </figure>
  );
}
