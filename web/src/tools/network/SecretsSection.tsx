import { useState } from "react";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { SelectField } from "../../core/ui/Field";
import SecretsEntry from "./SecretsEntry";
import { text } from "./text";

export default function SecretsSection() {
  const t = useText(text);
  const { data, error, refetch } = useRead("list", {});
  const [slug, setSlug] = useState<string>();
  if (!data) return <Loading error={error} retry={refetch} />;
  const bot = data.bots.find((each) => each.slug === slug) ?? data.bots[0];
  if (!bot) return <p className="hint">{t.noBots}</p>;
  return (
    <div className="form">
      <SelectField label={t.owner} value={bot.slug} onChange={setSlug}>
        {data.bots.map((each) => (
          <option key={each.slug} value={each.slug}>
            {each.displayName}
          </option>
        ))}
      </SelectField>
      <SecretsEntry bot={bot} />
    </div>
  );
}
