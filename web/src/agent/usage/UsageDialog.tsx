import "./usage.css";
import { RefreshCw, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../core/api/queries";
import type { Args, Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { CapForm } from "./CapForm";
import { Charts } from "./Charts";
import { Rows } from "./Rows";
import { text } from "./text";
import { useFreshRead } from "./useFreshRead";

const RANGES = [1, 7, 30, 90, 182];

type Filters = Pick<Args<"profileUsage">, "days" | "provider" | "model" | "role">;

export default function UsageDialog({ bot: { slug, displayName }, onClose }: { bot: Bot; onClose(): void }) {
  const t = useText(text);
  const [filters, setFilters] = useState<Filters>({ days: 7 });
  const { data, error, refetch, isFetching } = useFreshRead("profileUsage", { slug, ...filters });
  const usage = data?.usage;
  // The sidebar's answer stands in while a new one loads, so that a filter keeps its options.
  const sidebar = useRead("profileUsage", { slug, price: false }).data?.usage;
  const choices = (usage ?? sidebar)?.choices;
  const options = {
    provider: choices?.providers.map((name) => [name, name]),
    model: choices?.models.map((name) => [name, name]),
    role: Object.entries(t.roles),
  };
  return (
    <Dialog title={t.usageOf(displayName)} shape="wide" onClose={onClose}>
      <div className="form usage">
        <div className="usage-filters">
          <select
            className="input"
            aria-label={t.range}
            value={filters.days ?? undefined}
            onChange={({ target }) => setFilters({ ...filters, days: Number(target.value) })}
          >
            {RANGES.map((days) => (
              <option key={days} value={days}>
                {t.lastDays(days)}
              </option>
            ))}
          </select>
          {(["provider", "model", "role"] as const).map((filter) => (
            <select
              key={filter}
              className="input"
              aria-label={t[filter]}
              value={filters[filter] ?? ""}
              onChange={({ target }) => setFilters({ ...filters, [filter]: target.value || undefined })}
            >
              <option value="">{t.all[filter]}</option>
              {options[filter]?.map(([value, label]) => (
                <option key={value} value={value}>
                  {label}
                </option>
              ))}
            </select>
          ))}
          <IconButton icon={RefreshCw} label={t.refresh} aria-busy={isFetching} onClick={() => refetch()} />
        </div>
        {usage ? <Problem error={error} lead={t.stale} retry={refetch} /> : <Loading error={error} retry={refetch} />}
        {data && data.status !== "ready" && (
          <Notice tone="warning" icon={TriangleAlert}>
            {t[data.status]}
          </Notice>
        )}
        {usage?.totals.requests === 0 && <p className="usage-none hint">{t.none}</p>}
        {usage && usage.totals.requests > 0 && (
          <>
            <Charts slug={slug} usage={usage} />
            <Rows usage={usage} />
          </>
        )}
        <CapForm slug={slug} />
      </div>
    </Dialog>
  );
}
