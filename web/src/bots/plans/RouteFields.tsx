import { useQuery } from "@tanstack/react-query";
import { useId, useState } from "react";
import { queryFor, useRead } from "../../core/api/queries";
import type { Provider } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { SelectField, TextField } from "../../core/ui/Field";
import { hasKeyAt } from "../../models/ConnectionFields";
import type { Allowed, Route } from "./plan";
import { text } from "./text";

interface RouteFieldsProps {
  providers: Provider[];
  value: Allowed;
  /** Whether to offer efforts besides the Route's own. */
  withEfforts?: boolean;
  onChange(value: Allowed): void;
}

export const startingRoute = (provider?: Provider): Route => ({
  provider: provider?.id ?? "",
  model: provider?.defaultModel ?? "",
  baseUrl: provider?.baseUrl,
});

export function RouteFields({ providers, value, withEfforts, onChange }: RouteFieldsProps) {
  const t = useText(text);
  const settings = useRead("modelSettings", {}).data;
  const listId = useId();
  const { route, efforts = [] } = value;
  const provider = providers.find(({ id }) => id === route.provider);
  const otherEfforts = provider?.efforts.filter((effort) => effort !== route.effort) ?? [];
  const change = (patch: Partial<Route>) => onChange({ ...value, route: { ...route, ...patch } });
  const toggle = (effort: string, on: boolean) =>
    onChange({ ...value, efforts: otherEfforts.filter((each) => (each === effort ? on : efforts.includes(each))) });

  // A provider is asked for its models only while the Human is choosing one, never for a half-typed address.
  const [choosing, setChoosing] = useState(false);
  const offered = useQuery({
    ...queryFor("modelList", { provider: route.provider, baseUrl: route.baseUrl }),
    enabled: choosing,
  });

  return (
    <div className="route-fields">
      <SelectField
        label={t.provider}
        value={route.provider}
        onChange={(value) => onChange({ route: startingRoute(providers.find(({ id }) => id === value)) })}
      >
        {!provider && <option>{route.provider}</option>}
        {providers.map(({ id, name }) => (
          <option key={id} value={id}>
            {name}
          </option>
        ))}
      </SelectField>
      {(provider?.kind === "server" || provider?.kind === "cloud") && (
        <TextField
          label={t.address}
          required
          verbatim
          inputMode="url"
          placeholder="http://127.0.0.1:8000/v1"
          value={route.baseUrl ?? ""}
          onChange={(value) => change({ baseUrl: value })}
        />
      )}
      <TextField
        label={t.model}
        required
        verbatim
        list={listId}
        value={route.model}
        onFocus={() => setChoosing(true)}
        onBlur={() => setChoosing(false)}
        onChange={(value) => change({ model: value })}
      />
      <datalist id={listId}>
        {offered.data?.models.map((model) => (
          <option key={model} value={model} />
        ))}
      </datalist>
      {provider && provider.efforts.length > 0 && (
        <SelectField
          label={t.effort}
          value={route.effort ?? ""}
          onChange={(value) => change({ effort: value || undefined })}
        >
          <option value="">{t.providersEffort}</option>
          {provider.efforts.map((effort) => (
            <option key={effort}>{effort}</option>
          ))}
        </SelectField>
      )}
      {withEfforts && otherEfforts.length > 0 && (
        <fieldset className="route-efforts" aria-label={t.otherEfforts}>
          <span className="hint">{t.otherEfforts}</span>
          {otherEfforts.map((effort) => (
            <label key={effort}>
              <input
                type="checkbox"
                checked={efforts.includes(effort)}
                onChange={({ target }) => toggle(effort, target.checked)}
              />
              {effort}
            </label>
          ))}
        </fieldset>
      )}
      {provider && settings && !provider.keyIsOptional && !hasKeyAt(settings, provider, route.baseUrl) && (
        <p className="route-warning">{t.needsKey(provider.name)}</p>
      )}
    </div>
  );
}
