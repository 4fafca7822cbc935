import { KeyRound, X } from "lucide-react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { SecretForm } from "./SecretForm";
import { text } from "./text";

export default function SecretsEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("secrets", { slug });
  const remove = useWrite("secretDelete");
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <>
      <p className="hint">{t.about}</p>
      <ul className="list">
        {data.secrets.map(({ name, sites, hasValue }) => (
          <li key={name} className="item rule">
            <KeyRound />
            <div className="grow">
              <p>{name}</p>
              <p className="hint">{hasValue ? sites.join(", ") || t.clearOnly : t.missing}</p>
            </div>
            <IconButton icon={X} label={t.remove(name)} onClick={() => remove.mutate({ slug, name })} />
          </li>
        ))}
      </ul>
      <Problem error={remove.error} />
      <SecretForm key={slug} slug={slug} />
    </>
  );
}
