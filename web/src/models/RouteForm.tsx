import { CircleCheck, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { call } from "../core/api/client";
import { refresh, useCancellable } from "../core/api/queries";
import type { ModelSettings, Provider } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Button } from "../core/ui/Button";
import { Notice, Problem } from "../core/ui/Feedback";
import { SelectField } from "../core/ui/Field";
import { AddressField, hasKeyAt, KeyField, takesAddress } from "./ConnectionFields";
import { LocalProgress } from "./LocalProgress";
import { ModelField } from "./ModelField";
import { SignInField } from "./SignInField";
import { text } from "./text";

/** A test may outlive its form by minutes, while it downloads. It must not then replace a later choice. */
let latestAttempt = 0;
const SMALL_WINDOW = 16_000;

/** One provider's address, key and model: tested, then saved. */
export function RouteForm({
  provider,
  settings,
  action,
}: {
  provider: Provider;
  settings: ModelSettings;
  action: string;
}) {
  const t = useText(text);
  const { kind } = provider;
  const current = settings.route?.provider === provider.id ? settings.route : undefined;
  const [model, setModel] = useState(current?.model ?? provider.defaultModel ?? "");
  const [baseUrl, setBaseUrl] = useState(current?.baseUrl ?? provider.baseUrl ?? "");
  const [apiKey, setApiKey] = useState("");
  const [effort, setEffort] = useState(current?.effort ?? "");
  const connection = {
    provider: provider.id,
    baseUrl: takesAddress(provider) ? baseUrl.trim() : undefined,
    apiKey: apiKey.trim() || undefined,
  };

  const save = useCancellable(async ({ test }: { test: boolean }, signal) => {
    const route = { ...connection, model: model.trim(), effort: effort || undefined };
    const attempt = ++latestAttempt;
    const result = test ? await call("modelTest", route, { signal }) : undefined;
    if (attempt === latestAttempt) await call("modelSet", route);
    await refresh("modelSettings");
    return result;
  });
  const hasKey = hasKeyAt(settings, provider, connection.baseUrl);
  const keyHint = t.clouds[provider.id]?.key ?? t.keyHint;

  const tokens = save.data?.contextTokens;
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
        {kind === "subscription" && <SignInField provider={provider} />}
        {(kind === "hosted" || takesAddress(provider)) && (
          <KeyField
            label={provider.keyIsOptional ? t.optionalKey : t.key}
            hint={hasKey ? t.keySaved : provider.hasKey ? t.keyIsElsewhere : keyHint}
            required={!provider.keyIsOptional && !hasKey}
            value={apiKey}
            onChange={setApiKey}
          />
        )}
        <ModelField
          value={model}
          hint={kind === "builtin" ? t.builtinHint : t.clouds[provider.id]?.model}
          connection={kind === "builtin" || kind === "cloud" ? undefined : connection}
          onChange={setModel}
        />
        {settings.route && provider.efforts.length > 0 && (
          <SelectField label={t.effort} value={effort} onChange={setEffort}>
            <option value="">{t.providersEffort}</option>
            {provider.efforts.map((each) => (
              <option key={each}>{each}</option>
            ))}
          </SelectField>
        )}
      </fieldset>
      {kind === "builtin" && <LocalProgress local={settings.local} />}
      <Problem error={save.error} lead={save.variables?.test ? t.testFailed : undefined} />
      {save.isSuccess && (
        <Notice tone="good" icon={CircleCheck}>
          {save.data ? t.answered((save.data.milliseconds / 1000).toFixed(2)) : t.saved}
        </Notice>
      )}
      {tokens && tokens < SMALL_WINDOW && (
        <Notice tone="warning" icon={TriangleAlert}>
          {t.smallWindow(tokens)} {provider.id === "ollama" && t.ollamaWindow}
        </Notice>
      )}
      <div className="actions">
        {/* It would not stop a download. */}
        {save.isPending && kind !== "builtin" && <Button onClick={save.cancel}>{t.cancel}</Button>}
        {save.error && save.variables?.test && (
          <Button onClick={() => save.mutate({ test: false })}>{t.saveAnyway}</Button>
        )}
        <Button type="submit" variant="primary" busy={save.isPending}>
          {kind === "builtin" && !current ? t.download : action}
        </Button>
      </div>
    </form>
  );
}
