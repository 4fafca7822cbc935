import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { text } from "./text";
import { ZoneField } from "./ZoneField";

export default function TimeZoneSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("timeZone", {});
  const choose = useWrite("timeZoneSet");
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form">
      <ZoneField value={data.timeZone} onChange={(timeZone) => choose.mutate({ timeZone })} />
      <Switch
        label={t.follow}
        checked={!data.chosen}
        onChange={(follows) => choose.mutate({ timeZone: follows ? null : data.timeZone })}
      />
      <p className="hint">{t.zoneHint}</p>
      <Problem error={choose.error} />
    </div>
  );
}
