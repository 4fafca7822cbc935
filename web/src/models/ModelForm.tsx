import "./models.css";
import { Cloud, Cpu, KeyRound, Server, UserRound } from "lucide-react";
import { useState } from "react";
import type { ModelSettings, Provider } from "../core/api/types";
import { useText } from "../core/i18n/language";
import { Choice } from "../core/ui/Choice";
import { ProviderField } from "./ConnectionFields";
import { RouteForm } from "./RouteForm";
import { text } from "./text";

const KINDS = [
  ["hosted", KeyRound],
  ["subscription", UserRound],
  ["cloud", Cloud],
  ["server", Server],
  ["builtin", Cpu],
] as const;

/** Chooses the default model. Nothing is asked of a provider, or downloaded, before a button is pressed. */
export function ModelForm({ settings, action }: { settings: ModelSettings; action: string }) {
  const t = useText(text);
  const { providers, route } = settings;
  const [id, setId] = useState(route?.provider);
  const provider = providers.find((candidate) => candidate.id === id) ?? providers[0];
  if (!provider) return null;
  const ofKind = (kind: Provider["kind"]) => providers.filter((candidate) => candidate.kind === kind);
  const siblings = ofKind(provider.kind);
  return (
    <div className="form model-form">
      <Choice
        label={t.source}
        value={provider.kind}
        options={KINDS.filter(([kind]) => ofKind(kind).length).map(([value, icon]) => ({
          value,
          icon,
          ...t.kinds[value],
        }))}
        onChange={(kind) => setId(ofKind(kind)[0]?.id)}
      />
      {siblings.length > 1 && <ProviderField providers={siblings} value={provider.id} onChange={setId} />}
      {/* The key clears the fields, so that one provider's secret is never sent to another. */}
      <RouteForm key={provider.id} provider={provider} settings={settings} action={action} />
    </div>
  );
}
