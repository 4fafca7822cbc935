import { PackageOpen } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useWrite } from "../core/api/queries";
import { HostWords } from "../core/i18n/host";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Choice } from "../core/ui/Choice";
import { Notice, Problem } from "../core/ui/Feedback";
import { TextField } from "../core/ui/Field";
import { createSavedStore, useStore } from "../core/ui/store";
import { type Platform, usePlatformName, useWords } from "./model";
import { PlatformSteps, Step } from "./Steps";
import { text } from "./text";

/** The steps take a person to another site and back, perhaps on another day. */
const lastChosen = createSavedStore<string>("chatAppPlatform", "slack");

interface BindProps {
  slug: string;
  onBound(identityId: string): void;
}

export function Connect({ platforms, ...bind }: BindProps & { platforms: Platform[] }) {
  const t = useText(text);
  const platformName = usePlatformName();
  const chosen = useStore(lastChosen);
  const platform = platforms.find(({ id }) => id === chosen) ?? platforms[0];
  const options = platforms.map(({ id, name }) => ({ value: id, label: platformName(id, name) }));
  if (!platform) return null;
  return (
    <div className="form">
      <Choice label={t.platform} value={platform.id} options={options} onChange={lastChosen.set} />
      {platform.missing && (
        <Notice tone="warning" icon={PackageOpen}>
          <HostWords>{platform.missing}</HostWords>
        </Notice>
      )}
      <ol className="list im-steps">
        <PlatformSteps platform={platform} connected={false} />
        <Step title={t.enterCredentials}>
          <Credentials key={platform.id} platform={platform} {...bind} />
        </Step>
      </ol>
    </div>
  );
}

export function Credentials(
  props: BindProps & { platform: Platform; known?: Record<string, string>; replaces?: string },
) {
  const t = useText(text);
  const words = useWords();
  const { slug, platform, replaces, onBound } = props;
  const [credentials, setCredentials] = useState(props.known ?? {});
  const bind = useWrite("imBind");
  function submit(event: FormEvent) {
    event.preventDefault();
    bind.mutate(
      { slug, platform: platform.id, credentials, replaces },
      { onSuccess: (bound) => onBound(bound.identityId) },
    );
  }
  const input = ({ name, label, hint, secret, default: usual }: Platform["fields"][number]) => (
    <TextField
      key={name}
      label={words(label)}
      hint={hint && words(hint)}
      type={secret ? "password" : "text"}
      verbatim
      required={!usual}
      placeholder={usual ?? undefined}
      value={credentials[name] ?? ""}
      onChange={(value) => setCredentials({ ...credentials, [name]: value })}
    />
  );
  const advanced = platform.fields.filter((field) => field.default);
  return (
    <form className="form im-credentials" onSubmit={submit}>
      {platform.fields.filter((field) => !field.default).map(input)}
      {advanced.length > 0 && (
        <details>
          <summary className="hint">{t.advanced}</summary>
          {advanced.map(input)}
        </details>
      )}
      <Problem error={bind.error} />
      <div className="inline">
        <p className="hint grow">{t.keptOnHost}</p>
        <Button type="submit" variant="primary" busy={bind.isPending}>
          {t.connect}
        </Button>
      </div>
    </form>
  );
}
