import { refresh, useRead, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Segments } from "../../core/ui/Choice";
import { Loading, Problem } from "../../core/ui/Feedback";
import { text } from "./text";

export default function PoliciesSection() {
  const t = useText(text);
  const read = useRead("sessionToolPolicies", {});
  const write = useWrite("sessionToolPolicySet");
  if (!read.data) return <Loading error={read.error} retry={read.refetch} />;
  return (
    <div className="form">
      <div className="field">
        <h3>{t.policies}</h3>
        <p className="hint">{t.policiesHint}</p>
      </div>
      {read.data.policies.map(({ tool, policy }) => (
        <div key={tool} className="inline">
          <span className="grow">{t.tools[tool]}</span>
          <Segments
            label={t.tools[tool]}
            value={policy}
            options={[
              { value: "preapproved", label: t.preapproved },
              { value: "required", label: t.required },
            ]}
            onChange={(policy) => write.mutate({ tool, policy }, { onSettled: () => refresh("sessionToolPolicies") })}
          />
        </div>
      ))}
      <Problem error={write.error} />
    </div>
  );
}
