import { SlidersHorizontal, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead, useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { defineText, useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading, Notice, Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { SectionAction } from "../../core/ui/Section";
import { nameOf } from "./plan";

const PlanDialog = lazy(() => import("./PlanDialog"));

const text = defineText(
  {
    edit: "Edit the Model Plan",
    preset: "Preset",
    none: "Default model",
    own: "Custom plan",
    discards: "This discards the custom plan.",
    replace: "Replace",
  },
  {
    edit: "编辑模型方案",
    preset: "预设",
    none: "默认模型",
    own: "自定义方案",
    discards: "这会丢弃自定义方案。",
    replace: "替换",
  },
);

const [DEFAULT, CUSTOM] = ["default", "custom"];

export default function PlanEntry({ bot: { slug, displayName } }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("modelPlan", { slug });
  const presets = useRead("modelPresets", {}).data?.presets;
  const defaultRoute = useRead("modelSettings", {}).data?.route;
  const apply = useWrite("modelPresetApply");
  const clear = useWrite("modelPlanClear");
  const [editing, setEditing] = useState(false);
  const chosen = data?.plan ? (data.presetId ?? CUSTOM) : DEFAULT;
  // A custom plan is kept nowhere else, and one arrow key changes a select. So replacing it takes a second step.
  const [picked, setPicked] = useState(CUSTOM);
  const route = data?.plan?.orchestrator ?? defaultRoute;

  function choose(presetId: string) {
    setPicked(CUSTOM);
    apply.reset();
    clear.reset();
    if (presetId === DEFAULT) clear.mutate({ slug });
    else apply.mutate({ slug, presetId });
  }

  return (
    <>
      <SectionAction>
        <IconButton icon={SlidersHorizontal} label={t.edit} disabled={!data} onClick={() => setEditing(true)} />
      </SectionAction>
      {!data && <Loading error={error} retry={refetch} />}
      {data && (
        <>
          <select
            className="input"
            aria-label={t.preset}
            value={chosen === CUSTOM ? picked : chosen}
            onChange={({ target }) => (chosen === CUSTOM ? setPicked : choose)(target.value)}
          >
            <option value={DEFAULT}>{t.none}</option>
            {chosen === CUSTOM && <option value={CUSTOM}>{t.own}</option>}
            {presets?.map(({ id, name }) => (
              <option key={id} value={id}>
                {name}
              </option>
            ))}
          </select>
          {chosen === CUSTOM && picked !== CUSTOM && (
            <Notice
              tone="warning"
              icon={TriangleAlert}
              action={
                <Button small onClick={() => choose(picked)}>
                  {t.replace}
                </Button>
              }
            >
              {t.discards}
            </Notice>
          )}
          {route && <p className="hint truncate">{nameOf(route)}</p>}
          {data.problems.map((problem) => (
            <Notice key={problem} tone="warning" icon={TriangleAlert}>
              <HostWords>{problem}</HostWords>
            </Notice>
          ))}
          {editing && <PlanDialog slug={slug} name={displayName} current={data} onClose={() => setEditing(false)} />}
        </>
      )}
      <Problem error={apply.error ?? clear.error} />
    </>
  );
}
