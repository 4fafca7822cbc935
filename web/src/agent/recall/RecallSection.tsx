import { refresh, useRead, useWrite } from "../../core/api/queries";
import { formats } from "../../core/i18n/formats";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import "../../models/models.css";
import { settingsText } from "./text";

export default function RecallSection() {
  const t = useText(settingsText);
  const format = useText(formats);
  const { data, error, refetch } = useRead("recallStatus", {});
  const save = useWrite("recallSet");
  if (!data) return <Loading error={error} retry={refetch} />;

  const { phase, done, total, message } = data;
  const turn = (byMeaning: boolean) => save.mutate({ byMeaning }, { onSuccess: () => refresh("recallStatus") });
  const amount = phase === "downloading" ? format.megabytes : format.count;

  return (
    <div className="form">
      {phase === "unavailable" ? (
        <p>{t.off}</p>
      ) : (
        <Switch label={t.byMeaning} hint={t.hint} checked={phase !== "off"} onChange={turn} />
      )}
      {phase === "downloading" || phase === "indexing" ? (
        <div className="local-progress">
          <div className="inline hint">
            <span className="grow">{t[phase]}</span>
            {`${amount(done)} / ${amount(total)}`}
          </div>
          <progress aria-label={t[phase]} value={done} max={total} />
        </div>
      ) : (
        <div className="inline">
          <p role="status" className="grow">
            {phase === "error" || phase === "unavailable" ? <HostWords>{message ?? ""}</HostWords> : t[phase]}
          </p>
          {(phase === "waiting" || phase === "error") && (
            <Button busy={save.isPending} onClick={() => turn(true)}>
              {phase === "error" ? t.retry : t.start}
            </Button>
          )}
        </div>
      )}
      <Problem error={save.error} />
    </div>
  );
}
