import { CircleCheck } from "lucide-react";
import { type FormEvent, useState } from "react";
import { useWrite } from "../../core/api/queries";
import type { Args, Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Choice } from "../../core/ui/Choice";
import { Notice, Problem } from "../../core/ui/Feedback";
import { TextField } from "../../core/ui/Field";
import { text } from "./text";

type Provider = Args<"webSearchSet">["provider"];

export function SearchForm({ saved }: { saved: Value<"webSettings">["search"] }) {
  const t = useText(text);
  const names: Record<Provider, string> = { keyless: t.keyless, brave: "Brave", tavily: "Tavily", searxng: "SearXNG" };
  const details = { keyless: t.noKey, brave: t.hosted, tavily: t.hosted, searxng: t.own };
  const save = useWrite("webSearchSet");
  const clear = useWrite("webSearchClear");
  const [provider, setProvider] = useState(saved?.provider);
  const [apiKey, setApiKey] = useState("");
  const [address, setAddress] = useState(saved?.provider === "searxng" ? saved.baseUrl : "");
  const current = saved?.provider === provider ? saved : undefined;

  function choose(next: Provider | undefined) {
    setProvider(next);
    setApiKey(""); // One provider's key must not go to another.
    save.reset();
  }

  function submit(event: FormEvent) {
    event.preventDefault();
    const baseUrl = provider === "searxng" ? address : current?.baseUrl;
    if (provider) save.mutate({ provider, apiKey, baseUrl }, { onSuccess: () => setApiKey("") });
  }

  return (
    <form className="form" onChange={() => save.isSuccess && save.reset()} onSubmit={submit}>
      <div className="field">
        <h3>{t.provider}</h3>
        <Choice<Provider>
          label={t.provider}
          value={provider}
          disabled={save.isPending}
          options={(Object.keys(names) as Provider[]).map((value) => ({
            value,
            label: names[value],
            detail: details[value],
          }))}
          onChange={choose}
        />
        <p className="hint">{saved ? t.current(names[saved.provider]) : t.none}</p>
      </div>
      {provider === "searxng" && (
        <TextField
          label={t.address}
          required
          inputMode="url"
          verbatim
          placeholder="http://localhost:8888"
          name="baseUrl"
          value={address}
          onChange={setAddress}
        />
      )}
      {(provider === "brave" || provider === "tavily") && (
        <TextField
          label={t.key}
          hint={current ? t.keySaved : t.keyHint}
          type="password"
          required={!current}
          name="apiKey"
          value={apiKey}
          onChange={setApiKey}
        />
      )}
      <Problem error={save.error ?? clear.error} />
      {save.isSuccess && (
        <Notice tone="good" icon={CircleCheck}>
          {t.works}
        </Notice>
      )}
      {provider && (
        <div className="actions">
          {saved && (
            <Button busy={clear.isPending} onClick={() => clear.mutate({}, { onSuccess: () => choose(undefined) })}>
              {t.turnOff}
            </Button>
          )}
          <Button type="submit" variant="primary" busy={save.isPending}>
            {t.testAndSave}
          </Button>
        </div>
      )}
    </form>
  );
}
