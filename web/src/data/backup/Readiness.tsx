import "./backup.css";
import { CircleAlert, CircleCheck } from "lucide-react";
import { openSettings } from "../../app/settings/preferences";
import { useRead } from "../../core/api/queries";
import type { Schemas } from "../../core/api/types";
import { useHostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Revealed } from "../../core/ui/Exact";
import { Problem } from "../../core/ui/Feedback";
import { Tick } from "../deletion/Report";
import { text } from "./text";

type Item = Schemas["ReadinessItem"];

/** The page of Settings where each is fixed. The rest are in the Bot's settings. */
const SETTINGS: Partial<Record<Item["kind"], string>> = {
  model: "model",
  "mcp-server": "mcp",
  account: "accounts",
  "web-search": "web",
};
const WHY_MISSING: Partial<Record<Item["kind"], "noFolder" | "noDefinition" | "noKey" | "over">> = {
  grant: "noFolder",
  "mcp-server": "noDefinition",
  "web-search": "noKey",
  account: "noKey",
  schedule: "over",
  "schedule-check": "over",
};

interface Props {
  slug: string;
  /** The ids of the items to give back. */
  chosen: number[];
  onChange(chosen: number[]): void;
}

export function Readiness({ slug, chosen, onChange }: Props) {
  const t = useText(text);
  const { data, error, refetch } = useRead("botReadiness", { slug });
  if (!data?.items.length) return <Problem error={error} retry={refetch} />;
  const offered = data.items.flatMap((item) => (item.state === "suspended" ? item.id : []));
  const choose = (id: number, on: boolean) => onChange(offered.filter((i) => (i === id ? on : chosen.includes(i))));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <ul className="list readiness" aria-label={t.readiness} tabIndex={0}>
      {data.items.map((item) => item.state === "missing" && <Lacking key={item.id} item={item} />)}
      {offered.length > 0 && (
        <li>
          <Tick checked={offered.every((id) => chosen.includes(id))} onChange={(on) => onChange(on ? offered : [])}>
            <strong>{t.giveAllBack(offered.length)}</strong>
            <span className="hint">{t.giveBackHint}</span>
          </Tick>
        </li>
      )}
      {data.items.map(
        (item) =>
          item.state === "suspended" && (
            <li key={item.id}>
              <Tick checked={chosen.includes(item.id)} onChange={(on) => choose(item.id, on)}>
                <Words item={item} />
              </Tick>
            </li>
          ),
      )}
      {data.items.map((item) => item.state === "resolved" && <Lacking key={item.id} item={item} />)}
    </ul>
  );
}

function Lacking({ item }: { item: Item }) {
  const t = useText(text);
  const isMissing = item.state === "missing";
  const [Icon, page, why] = [isMissing ? CircleAlert : CircleCheck, SETTINGS[item.kind], WHY_MISSING[item.kind]];
  return (
    <li data-kind={item.kind} data-state={item.state}>
      <Icon role="img" aria-hidden={false} aria-label={isMissing ? t.unresolved : t.resolved} />
      <span className="grow">
        <Words item={item} />
        {isMissing && why && <span className="hint">{t[why]}</span>}
      </span>
      {isMissing && page && (
        <Button small onClick={() => openSettings.set(page)}>
          {t.settings}
        </Button>
      )}
    </li>
  );
}

function Words({ item: { kind, subject, rule, check } }: { item: Item }) {
  const t = useText(text);
  const host = useHostWords();
  const command = rule?.exact?.detail ?? check?.command;
  return (
    <>
      <Revealed
        value={t.lacks[kind](
          rule ? host(rule.exact?.action ?? rule.scopeLabel) : kind === "model" ? host(subject) : subject,
        )}
      />
      {command && (
        <span className="hint">
          {check?.unsandboxed ? t.unsandboxed : check?.network && t.withNetwork}{" "}
          <code>
            <Revealed value={command} />
          </code>
        </span>
      )}
    </>
  );
}
