import "./models.css";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { call } from "../core/api/client";
import { refresh, useCancellable, useRead } from "../core/api/queries";
import type { Args, ModelSettings, Provider } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Loading, Notice, Problem } from "../core/ui/Feedback";
import { AddressField, hasKeyAt, KeyField, ProviderField, takesAddress } from "./ConnectionFields";
import { text } from "./text";

/** A vendor may list its models for anyone, so only a request shows that a key works and has credit. */
function testKey(provider: Provider, connection: Args<"modelList">, signal: AbortSignal) {
  const model = provider.defaultModel;
  return model ? call("modelTest", { ...connection, model }, { signal }) : call("modelList", connection, { signal });
}

/** Every provider's key, whether or not the default model uses it. */
export default function KeysSection() {
  const t = useText(text);
  const { data: settings, error, refetch } = useRead("modelSettings", {});
  const [id, setId] = useState<string>();
  if (!settings) return <Loading error={error} retry={refetch} />;
  const providers = settings.providers.filter(({ kind }) => kind !== "builtin");
  const { keys } = settings;
  const typed = providers.filter(({ kind }) => kind !== "subscription");
  const chosen = typed.find((provider) => provider.id === id) ?? typed[0];
  return (
    <div className="form">
      <p className="hint">{keys.length ? t.keysDetail : `${t.noKeys} ${t.keysDetail}`}</p>
      {keys.length > 0 && (
        <ul className="list boxed">
          {keys.map((held) => {
            const provider = providers.find(({ id }) => id === held.provider);
            return (
              provider && (
                <KeyRow key={[provider.id, held.baseUrl, held.source].join()} provider={provider} held={held} />
              )
            );
          })}
        </ul>
      )}
      {chosen && (
        <>
          <ProviderField providers={typed} value={chosen.id} onChange={setId} />
          {/* The key clears the fields, so that one provider's secret is never sent to another. */}
          <KeyForm key={chosen.id} provider={chosen} settings={settings} />
        </>
      )}
    </div>
  );
}

function KeyRow({ provider, held }: { provider: Provider; held: ModelSettings["keys"][number] }) {
  const t = useText(text);
  const [confirming, setConfirming] = useState(false);
  const connection = { provider: provider.id, baseUrl: held.baseUrl };
  const test = useCancellable((tested: typeof connection, signal) => testKey(provider, tested, signal).then(() => {}));
  const remove = useMutation({
    mutationFn: () => call("modelKeyRemove", connection),
    onSuccess: () => refresh("modelSettings"),
  });
  const saved = held.source === "saved";
  return (
    <li aria-label={[provider.name, held.baseUrl].filter(Boolean).join(" ")}>
      <div className="inline">
        <div className="grow">
          <strong>{provider.name}</strong> {held.isDefault && <span className="tag">{t.isDefault}</span>}
          <p className="hint">{[saved ? t.savedHere : t.inEnvironment, held.baseUrl].filter(Boolean).join(" · ")}</p>
        </div>
        <Button small busy={test.isPending} onClick={() => test.mutate(connection)}>
          {t.test}
        </Button>
        {test.isPending && (
          <Button small onClick={test.cancel}>
            {t.cancel}
          </Button>
        )}
        {saved && !test.isPending && (
          <Button
            small
            variant={confirming ? "danger" : "quiet"}
            busy={remove.isPending}
            onBlur={() => setConfirming(false)}
            onClick={() => (confirming ? remove.mutate() : setConfirming(true))}
          >
            {confirming ? t.reallyRemove : t.remove}
          </Button>
        )}
      </div>
      <Problem error={remove.error ?? test.error} />
      {test.isSuccess && (
        <Notice tone="good" icon={CircleCheck}>
          {t.keyWorks}
        </Notice>
      )}
    </li>
  );
}

function KeyForm({ provider, settings }: { provider: Provider; settings: ModelSettings }) {
  const t = useText(text);
  const [baseUrl, setBaseUrl] = useState(provider.baseUrl ?? "");
  const [apiKey, setApiKey] = useState("");
  const save = useCancellable(async ({ test }: { test: boolean }, signal) => {
    const connection = { provider: provider.id, baseUrl: takesAddress(provider) ? baseUrl : undefined, apiKey };
    if (test) await testKey(provider, connection, signal);
    await call("modelKeySet", connection);
    await refresh("modelSettings");
    setApiKey("");
  });
  return (
    <form
      className="form"
      onChange={() => save.reset()}
      onSubmit={(event) => {
        event.preventDefault();
        save.mutate({ test: true });
      }}
    >
      <fieldset className="form" disabled={save.isPending}>
        {takesAddress(provider) && <AddressField provider={provider} value={baseUrl} onChange={setBaseUrl} />}
        <KeyField
          label={hasKeyAt(settings, provider, baseUrl) ? t.newKey : t.key}
          hint={t.keyHint}
          required
          value={apiKey}
          onChange={setApiKey}
        />
      </fieldset>
      <Problem error={save.error} lead={save.variables?.test ? t.testFailed : undefined} />
      {save.isSuccess && (
        <Notice tone="good" icon={CircleCheck}>
          {t.saved}
        </Notice>
      )}
      <div className="actions">
        {save.isPending && <Button onClick={save.cancel}>{t.cancel}</Button>}
        {save.error && save.variables?.test && (
          <Button onClick={() => save.mutate({ test: false })}>{t.saveAnyway}</Button>
        )}
        <Button type="submit" variant="primary" busy={save.isPending}>
          {t.testAndSave}
        </Button>
      </div>
    </form>
  );
}
