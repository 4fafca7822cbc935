import { TriangleAlert } from "lucide-react";
import { refresh, useRead, useWrite } from "../core/api/queries";
import type { Value } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Loading, Notice, Problem } from "../core/ui/Feedback";
import { Switch } from "../core/ui/Switch";
import { text } from "./text";

export default function PluginsSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("plugins", {});
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form">
      <p className="hint">{t.about}</p>
      {data.plugins.length === 0 ? (
        <p>{t.none}</p>
      ) : (
        <ul className="list boxed">
          {data.plugins.map((plugin) => (
            <Plugin key={plugin.name} {...plugin} />
          ))}
        </ul>
      )}
    </div>
  );
}

function Plugin({ name, version, hooks, adds, readsDetails, problems }: Value<"plugins">["plugins"][number]) {
  const t = useText(text);
  const allow = useWrite("pluginDetailsSet");
  const heard = Object.entries(t.hears).flatMap(([hook, words]) => (hooks.includes(hook) ? words : []));
  return (
    <li aria-label={name}>
      <p>
        <strong>{name}</strong> <span className="hint">{version}</span>
      </p>
      {adds.length > 0 && (
        <p className="tags">
          <span className="hint">{t.adds}</span>
          {adds.map((added) => (
            <span key={added} className="tag">
              {added}
            </span>
          ))}
        </p>
      )}
      {heard.length > 0 && <p className="hint">{heard.join(" ")}</p>}
      {problems.map((problem) => (
        <Notice key={problem} tone="warning" icon={TriangleAlert}>
          {problem}
        </Notice>
      ))}
      {(readsDetails || hooks.includes("activity")) && (
        <Switch
          label={t.details}
          hint={t.detailsHint}
          checked={readsDetails}
          onChange={(allowed) => allow.mutate({ name, allowed }, { onSettled: () => refresh("plugins") })}
        />
      )}
      <Problem error={allow.error} />
    </li>
  );
}
