import "./im.css";
import { type FormEvent, useState } from "react";
import { refresh, useRead, useWrite } from "../core/api/queries";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Segments } from "../core/ui/Choice";
import { Loading, Problem } from "../core/ui/Feedback";
import { type Choices, type Platform, usePlatformName } from "./model";
import { PolicyFields } from "./PolicyFields";
import { text } from "./text";

export default function DefaultsSection() {
  const t = useText(text);
  const platformName = usePlatformName();
  const { data, error, refetch } = useRead("imPlatforms", {});
  const [chosen, setChosen] = useState<string>();
  const platform = data?.platforms.find(({ id }) => id === chosen) ?? data?.platforms[0];
  if (!data || !platform) return <Loading error={error} retry={refetch} />;
  const options = data.platforms.map(({ id, name }) => ({ value: id, label: platformName(id, name) }));
  return (
    <div className="form">
      <p className="hint">{t.defaultsHint}</p>
      <div>
        <Segments label={t.platform} value={platform.id} options={options} onChange={setChosen} />
      </div>
      <Defaults key={platform.id} platform={platform} />
    </div>
  );
}

function Defaults({ platform }: { platform: Platform }) {
  const t = useText(text);
  const [edited, setEdited] = useState<Choices>();
  const save = useWrite("imDefaultsSet");
  function submit(event: FormEvent) {
    event.preventDefault();
    const onSuccess = () => refresh("imPlatforms").then(() => setEdited(undefined));
    save.mutate({ platform: platform.id, choices: edited ?? platform.defaults }, { onSuccess });
  }
  return (
    <form className="form" onSubmit={submit}>
      <PolicyFields choices={edited ?? platform.defaults} onChange={setEdited} />
      <Problem error={save.error} />
      <div className="actions">
        <Button type="submit" variant="primary" disabled={!edited} busy={save.isPending}>
          {t.save}
        </Button>
      </div>
    </form>
  );
}
