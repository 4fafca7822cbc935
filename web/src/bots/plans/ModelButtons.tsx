import { showDialog } from "../../app/layout/popups";
import { openSettings } from "../../app/settings/preferences";
import { useBotName } from "../../chat/messaging/authors";
import { useRead } from "../../core/api/queries";
import { defineText, useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { lazy } from "../../core/ui/lazy";

const PlanDialog = lazy(() => import("./PlanDialog"));

const text = defineText(
  { model: "Model settings", plan: "Model Plan", keys: "API keys" },
  { model: "模型设置", plan: "模型方案", keys: "API 密钥" },
);

const KEY_FAILURES = ["model-auth", "route-missing"];

/** Leads from a Bot's model failure to where that model is set: its Model Plan, or the Profile's default. */
export function ModelButtons({ slug, code = "" }: { slug: string; code?: string }) {
  const t = useText(text);
  const name = useBotName(slug);
  const current = useRead("modelPlan", { slug }).data;
  if (!current) return null;
  const { orchestrator, recurring } = current.plan ?? {};
  const hasOwn = Boolean(orchestrator || recurring);
  const openPlan = () =>
    showDialog((close) => <PlanDialog slug={slug} name={name} current={current} onClose={close} />);
  return (
    <>
      {!orchestrator && (
        <Button small variant="quiet" onClick={() => openSettings.set("model")}>
          {t.model}
        </Button>
      )}
      {hasOwn && KEY_FAILURES.includes(code) && (
        <Button small variant="quiet" onClick={() => openSettings.set("keys")}>
          {t.keys}
        </Button>
      )}
      {hasOwn && (
        <Button small variant="quiet" onClick={openPlan}>
          {t.plan}
        </Button>
      )}
    </>
  );
}
