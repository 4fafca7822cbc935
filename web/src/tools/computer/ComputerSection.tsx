import "./computer.css";
import { useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Files } from "./Files";
import { Power } from "./Power";
import { text } from "./text";

export default function ComputerSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("computerStatus", {});
  const choose = useWrite("computerTargetSet");
  if (!data) return <Loading error={error} retry={refetch} />;
  const isLocal = data.target === "local";
  return (
    <div className="form">
      <Choice
        label={t.which}
        value={data.target}
        options={data.targets.map((value) => ({ value, label: t.targets[value], detail: t.details[value] }))}
        onChange={(target) => choose.mutate({ target })}
      />
      <Problem error={choose.error} />
      <Setup key={`setup ${data.target}`} hint={isLocal ? t.localHint : t.changeHint} />
      {!isLocal && <Power key={`power ${data.target}`} {...data} />}
      {!isLocal && <Files key={`files ${data.target}`} />}
    </div>
  );
}

function Setup({ hint }: { hint: string }) {
  const t = useText(text);
  const check = useWrite("computerCheck");
  const found = check.data;
  return (
    <>
      <div className="computer-row">
        <p className="hint grow">{hint}</p>
        <Button small busy={check.isPending} onClick={() => check.mutate({})}>
          {t.check}
        </Button>
      </div>
      <Problem error={found?.problem ? new Error(found.problem) : check.error} />
      {found && !found.problem && <p role="status">{found.readsText ? t.ready : t.noText}</p>}
    </>
  );
}
