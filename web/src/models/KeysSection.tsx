import "./models.css";
import { useMutation } from "@tanstack/react-query";
import { CircleCheck } from "lucide-react";
import { useState } from "react";
import { call } from "../core/api/client";
import { refresh, useRead } from "../core/api/queries";
import type { Args, Provider } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Loading, Notice, Problem } from "../core/ui/Feedback";
import { AddressField, KeyField, ProviderField, takesAddress } from "./ConnectionFields";
import { text } from "./text";

/** A vendor may list its models for anyone, so only a request shows that a key works and has credit. */
function testKey(provider: Provider, connection: Args<"modelList">) {
  const model = provider.defaultModel;
  return model ? call("modelTest", { ...connection, model }) : call("modelList", connection);
}

/** Every provider's key, whether or not the default model uses it. */
export default function KeysSection() {
  const t = useText(text);
  const { data: settings, error, refetch } = useRead("modelSettings", {});
  const [id, setId] = useState<string>();
  if (!settings) return <Loading error={error} retry={refetch} />;
  const providers = settings.providers.filter(({ kind }) => kind !== "builtin");
  const withKeys = providers.filter(({ hasKey }) => hasKey);
  const typed = providers.filter(({ kind }) => kind !== "subscription");
  const chosen = typed.find((provider) => provider.id === id) ?? typed[0];
  return (
    <div className="form">
      <p className="hint">{withKeys.length ? t.keysDetail : `${t.noKeys} ${t.keysDetail}`}</p>
      {withKeys.length > 0 && (
        <ul className="list boxed">
          {withKeys.map((provider) => (
            <KeyRow
              key={`${provider.id}:${provider.keySource}`}
              provider={provider}
              inUse={settings.route?.provider === provider.id}
            />
          ))}
        </ul>
      )}
      {chosen && (
        <>
          <ProviderField providers={typed} value={chosen.id} onChange={setId} />
          {/* The key clears the fields, so that one provider's secret is never sent to another. */}
          <KeyForm key={chosen.id} provider={chosen} />
        </>
      )}
    </div>
  );
}

function KeyRow({ provider, inUse }: { provider: Provider; inUse: boolean }) {
  const t = useText(text);
  const [confirming, setConfirming] = useState(false);
  const connection = { provider: provider.id, baseUrl: provider.baseUrl };
  const test = useMutation({ mutationFn: async () => void (await testKey(provider, connection)) });
  const remove = useMutation({
    mutationFn: () => call("modelKeyRemove", connection),
    onSuccess: () => refresh("modelSettings"),
  });
  const saved = provider.keySource === "saved";
  return (
    <li aria-label={provider.name}>
      <div className="inline">
        <div className="grow">
          <strong>{provider.name}</strong> {inUse && <span className="tag">{t.isDefault}</span>}
          <p className="hint">
            {[saved ? t.savedHere : t.inEnvironment, provider.baseUrl].filter(Boolean).join(" · ")}
          </p>
        </div>
        <Button small busy={test.isPending} onClick={() => test.mutate()}>
          {t.test}
        </Button>
        {saved && (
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

function KeyForm({ provider }: { provider: Provider }) {
  const t = useText(text);
  const [baseUrl, setBaseUrl] = useState(provider.baseUrl ?? "");
  const [apiKey, setApiKey] = useState("");
  const save = useMutation({
    async mutationFn({ test }: { test: boolean }) {
      const connection = { provider: provider.id, baseUrl: takesAddress(provider) ? baseUrl : undefined, apiKey };
      if (test) await testKey(provider, connection);
      await call("modelKeySet", connection);
      await refresh("modelSettings");
    },
    onSuccess: () => setApiKey(""),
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
          label={provider.hasKey ? t.newKey : t.key}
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
