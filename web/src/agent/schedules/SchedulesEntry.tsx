import "./schedules.css";
import { AlarmClock, AlarmClockOff, Check, Eye, Lock, Plus } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { Section } from "../../core/ui/Section";
import type { Schedule } from "./cadence";
import { Summary } from "./Summary";
import { text } from "./text";

const ScheduleDialog = lazy(() => import("./ScheduleDialog"));

export function SchedulesEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("schedules", { slug: bot.slug });
  const [open, setOpen] = useState<string>();
  const opened = data?.schedules.find((schedule) => schedule.id === open);
  return (
    <Section title={t.schedules} action={<IconButton icon={Plus} label={t.add} onClick={() => setOpen("new")} />}>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.schedules.length === 0 && <p className="hint">{t.none(bot.displayName)}</p>}
      <ul className="list">
        {data?.schedules.map((schedule) => (
          <Row key={schedule.id} schedule={schedule} onOpen={() => setOpen(schedule.id)} />
        ))}
      </ul>
      {(opened || open === "new") && (
        <ScheduleDialog slug={bot.slug} schedule={opened} onClose={() => setOpen(undefined)} />
      )}
    </Section>
  );
}

function Row({ schedule, onOpen }: { schedule: Schedule; onOpen(): void }) {
  const t = useText(text);
  const { nextAt, enabled, check, checkFailing } = schedule;
  const live = check ? Eye : AlarmClock;
  const Icon = nextAt ? live : enabled ? Check : AlarmClockOff;
  return (
    <li className="item item-button schedule" data-tone={checkFailing ? "danger" : nextAt && "info"}>
      <Icon />
      <div className="grow">
        <button type="button" className="truncate" onClick={onOpen}>
          {schedule.title}
        </button>
        <Summary schedule={schedule} />
      </div>
      {schedule.locked && <Lock className="schedule-lock" role="img" aria-hidden={false} aria-label={t.locked} />}
    </li>
  );
}
