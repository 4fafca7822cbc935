import "./entry.css";
import { ChartColumn } from "lucide-react";
import { useState } from "react";
import type { Bot } from "../../core/api/types";
import { defineText, useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { SectionAction } from "../../core/ui/Section";
import { figures } from "./figures";
import { useFreshRead } from "./useFreshRead";

const UsageDialog = lazy(() => import("./UsageDialog"));

const text = defineText(
  {
    open: "Charts, cost and daily cap",
    none: "No model requests in the last 7 days.",
    week: "Tokens in 7 days",
    spent: (spent: string, cap: string) => `${spent} of ${cap} spent today`,
  },
  {
    open: "图表、费用和每日上限",
    none: "最近 7 天没有模型请求。",
    week: "7 天 token 数",
    spent: (spent, cap) => `今日已用 ${spent}，上限 ${cap}`,
  },
);

export default function UsageEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const [open, setOpen] = useState(false);
  return (
    <>
      <SectionAction>
        <IconButton icon={ChartColumn} label={t.open} onClick={() => setOpen(true)} />
      </SectionAction>
      <Summary slug={bot.slug} onOpen={() => setOpen(true)} />
      {open && <UsageDialog bot={bot} onClose={() => setOpen(false)} />}
    </>
  );
}

function Summary({ slug, onOpen }: { slug: string; onOpen(): void }) {
  const t = useText(text);
  const f = useText(figures);
  // Tokens alone, so that opening a conversation does not load the price table.
  const { data, error, refetch } = useFreshRead("profileUsage", { slug, price: false });
  const cap = useFreshRead("spendCap", { slug, price: false }).data?.cap;
  const usage = data?.usage;
  const most = Math.max(1, ...(usage?.days.map(({ totals }) => totals.tokens ?? 0) ?? []));
  return (
    <>
      {!usage && <Loading error={error} retry={refetch} />}
      {usage?.totals.requests === 0 && <p className="hint">{t.none}</p>}
      {usage && usage.totals.requests > 0 && (
        <button type="button" className="usage-week" onClick={onOpen}>
          <span className="grow">
            <strong>{f.tokens(usage.totals.tokens)}</strong>
            <span className="hint">{t.week}</span>
          </span>
          {usage.days.map(({ name, totals }) => (
            <i key={name} style={{ height: `${((totals.tokens ?? 0) / most) * 100}%` }} />
          ))}
        </button>
      )}
      {cap && !cap.isDefault && <p className="hint">{t.spent(f.dollars(cap.spentToday), f.dollars(cap.dollars))}</p>}
    </>
  );
}
