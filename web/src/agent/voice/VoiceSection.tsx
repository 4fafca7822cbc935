import { Info } from "lucide-react";
import { type FormEvent, useState } from "react";
import { refresh, useRead, useWrite } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { SelectField, TextField } from "../../core/ui/Field";
import { text } from "./settingsText";

type Transcription = Schemas["Transcription"];

const SIZES = ["tiny", "base", "small"] as const;

export default function VoiceSection() {
  const { data, error, refetch } = useRead("voiceSettings", {});
  return data ? <Form settings={data} /> : <Loading error={error} retry={refetch} />;
}

function Form({ settings }: { settings: Schemas["VoiceSettings"] }) {
  const t = useText(text);
  const [choice, setChoice] = useState(settings.transcription);
  const save = useWrite("voiceSet");
  const { provider, model, baseUrl } = choice;
  const isRemote = provider !== "local" && provider !== "off";
  const names = {
    local: t.local,
    openai: "OpenAI",
    groq: "Groq",
    mistral: "Mistral",
    compatible: t.compatible,
    off: t.off,
  };

  function change(changed: Partial<Transcription>) {
    setChoice({ ...choice, ...changed });
    save.reset();
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    save.mutate(choice, { onSuccess: () => refresh("voiceSettings") });
  }

  return (
    <form className="form" onSubmit={submit}>
      <SelectField
        label={t.provider}
        hint={isRemote ? t.remoteHint : provider === "local" ? t.localHint : t.offHint}
        value={provider}
        onChange={(id) => change({ provider: id as typeof provider, model: settings.defaultModels[id] ?? "" })}
      >
        {Object.entries(names).map(([id, name]) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {provider === "compatible" && (
        <TextField
          label={t.address}
          required
          inputMode="url"
          verbatim
          placeholder="http://localhost:8000/v1"
          value={baseUrl ?? ""}
          onChange={(baseUrl) => change({ baseUrl })}
        />
      )}
      {isRemote && <TextField label={t.model} verbatim value={model} onChange={(model) => change({ model })} />}
      {provider === "local" && (
        <SelectField label={t.model} value={model} onChange={(model) => change({ model })}>
          {SIZES.map((size) => (
            <option key={size} value={size}>
              {t[size]}
            </option>
          ))}
        </SelectField>
      )}
      {provider === "local" && settings.howToInstall && (
        <Notice tone="warning" icon={Info}>
          <HostWords>{settings.howToInstall}</HostWords>
        </Notice>
      )}
      <Problem error={save.error} />
      <div className="inline">
        <Button type="submit" variant="primary" busy={save.isPending}>
          {t.save}
        </Button>
        <span role="status" className="hint">
          {save.isSuccess && t.saved}
        </span>
      </div>
    </form>
  );
}
