import { Globe, ShieldCheck, X } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

export default function SitesEntry({ bot: { slug } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("sites", { slug });
  const allow = useWrite("siteAllow");
  const revoke = useWrite("siteRevoke");
  const [typed, setTyped] = useState("");
  if (!data) return <Loading error={error} retry={refetch} />;

  function submit(event: FormEvent) {
    event.preventDefault();
    allow.mutate({ slug, site: typed }, { onSuccess: () => setTyped("") });
  }

  return (
    <>
      {data.sites.length === 0 && <p className="hint">{t.noSites}</p>}
      <ul className="list">
        {data.sites.map(({ site, allowed, connections }) => (
          <li key={site} className="item rule">
            {allowed ? <ShieldCheck /> : <Globe />}
            <div className="grow">
              <p>{site}</p>
              <p className="hint">
                {allowed ? t.allowed : t.notSaved} · {t.connections(connections)}
              </p>
            </div>
            {allowed && <IconButton icon={X} label={t.revoke(site)} onClick={() => revoke.mutate({ slug, site })} />}
          </li>
        ))}
      </ul>
      <form className="form" onSubmit={submit}>
        <TextField
          label={t.site}
          required
          verbatim
          placeholder="example.com"
          name="site"
          value={typed}
          onChange={setTyped}
        />
        <Problem error={allow.error ?? revoke.error} />
        <div className="actions">
          <Button small type="submit" busy={allow.isPending}>
            {t.allow}
          </Button>
        </div>
      </form>
    </>
  );
}
