import "./browser.css";
import { Download } from "lucide-react";
import { useState } from "react";
import { address, call } from "../../core/api/client";
import { useRead, useWrite } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Confirm } from "../../core/ui/Confirm";
import { Loading, Problem } from "../../core/ui/Feedback";
import { Switch } from "../../core/ui/Switch";
import { PairingCode } from "./PairingCode";
import { text } from "./text";

type Settings = Value<"browserSettings">;

export default function BrowserSection() {
  const { data, error, refetch } = useRead("browserSettings", {});
  if (!data) return <Loading error={error} retry={refetch} />;
  return (
    <div className="form">
      <Managed {...data} />
      <Daily key={data.pairedAt} {...data} />
    </div>
  );
}

function Managed({ launch, places, profiles, program, problem }: Settings) {
  const t = useText(text);
  const set = useWrite("browserLaunchSet");
  const isLocal = launch.place === "local";
  return (
    <div className="browser-entry">
      <h3>{t.managed}</h3>
      {places.length > 1 && (
        <Choice
          label={t.place}
          value={launch.place}
          options={places.map((value) => ({ value, label: t.places[value] ?? value }))}
          onChange={(place) => set.mutate({ ...launch, place })}
        />
      )}
      {isLocal && (program ? <p className="hint">{t.uses(program)}</p> : <Problem error={new Error(problem ?? "")} />)}
      {isLocal && (
        <Switch
          label={t.window}
          hint={t.windowHint}
          checked={launch.window}
          onChange={(window) => set.mutate({ ...launch, window })}
        />
      )}
      <Problem error={set.error} />
      {profiles.map((profile) => (
        <Profile key={profile.name} {...profile} />
      ))}
    </div>
  );
}

function Profile({ name, running }: Settings["profiles"][number]) {
  const t = useText(text);
  const stop = useWrite("browserStop");
  const [asking, setAsking] = useState(false);
  return (
    <div className="browser-profile">
      <span className="grow">
        {t.profileNamed(name)} {running && <span className="tag">{t.running}</span>}
      </span>
      {running && (
        <Button small busy={stop.isPending} onClick={() => stop.mutate({ profile: name })}>
          {t.stop}
        </Button>
      )}
      <Button small onClick={() => setAsking(true)}>
        {t.erase}
      </Button>
      <Problem error={stop.error} />
      {asking && (
        <Confirm
          title={t.eraseTitle(name)}
          detail={t.eraseHint}
          action={t.erase}
          run={() => call("browserStop", { profile: name, erase: true })}
          onClose={() => setAsking(false)}
        />
      )}
    </div>
  );
}

function Daily({ pairedAt, connected }: Settings) {
  const t = useText(text);
  const format = useText(formats);
  const pair = useWrite("browserPair");
  const unpair = useWrite("browserUnpair");
  return (
    <div className="browser-entry">
      <h3>{t.daily}</h3>
      <div className="browser-profile">
        <p className="hint grow">{t.install}</p>
        <a className="button" data-variant="plain" data-small href={address("browser/extension.zip")} download>
          <Download />
          {t.download}
        </a>
      </div>
      <div className="browser-profile">
        <p className="hint grow">
          {pairedAt ? `${t.paired(format.full(pairedAt))} ${connected ? t.connected : t.away}` : t.pairHint}
        </p>
        <Button small onClick={() => (pairedAt ? unpair : pair).mutate({})}>
          {pairedAt ? t.unpair : t.pair}
        </Button>
      </div>
      <Problem error={pair.error ?? unpair.error} />
      {pair.data && <PairingCode code={pair.data.code} />}
    </div>
  );
}
