import { useText } from "../../core/i18n/language";
import { BROWSER_ZONE, zone } from "../../core/i18n/zone";
import { useStore } from "../../core/ui/store";
import { type Schedule, timingOf, WEEK } from "./cadence";
import { useMoment } from "./moments";
import { text } from "./text";

/** A schedule's cadence in words, and what comes next. */
export function Summary({ schedule }: { schedule: Schedule }) {
  const t = useText(text);
  const moment = useMoment();
  const ownZone = useStore(zone);
  const { kind, time, days, every, unit, cron } = timingOf(schedule.cadence);
  const { timeZone } = schedule.cadence;
  const named = { [WEEK.join()]: t.everyDay, "1,2,3,4,5": t.workdays }[days.join()];
  const words = {
    daily: t.daysAt(named ? [named] : days.map((day) => t.weekdays[day] ?? ""), time),
    interval: t.interval(every, unit),
    once: t.kinds.once,
    cron: <code>{cron}</code>,
  };
  return (
    <>
      <div className="hint">
        {words[kind]}
        {timeZone && (timeZone !== ownZone || timeZone !== BROWSER_ZONE) && ` (${timeZone})`}
      </div>
      <div className="hint">
        {schedule.nextAt ? t.next(moment(schedule.nextAt)) : schedule.enabled ? t.finished : t.off}
      </div>
      {schedule.checkFailing && <div className="schedule-failing">{t.failing}</div>}
    </>
  );
}
