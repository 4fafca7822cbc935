import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Dialog } from "../../core/ui/Dialog";
import { PlanForm } from "./PlanForm";
import type { BotPlan } from "./plan";
import { text } from "./text";

interface PlanDialogProps {
  slug: string;
  name: string;
  current: BotPlan;
  onClose(): void;
}

export default function PlanDialog({ slug, name, current, onClose }: PlanDialogProps) {
  const t = useText(text);
  // What the form was filled from, so that a change made elsewhere meanwhile is not overwritten.
  const [opened] = useState(current);
  const saving = useWrite("modelPlanSet");
  return (
    <Dialog title={t.planOf(name)} onClose={onClose}>
      <PlanForm
        plan={opened.plan}
        saving={saving}
        onSave={(plan) => saving.mutate({ slug, plan, expectedRevision: opened.revision }, { onSuccess: onClose })}
        onCancel={onClose}
      >
        <p className="hint">{t.startsNextTurn}</p>
      </PlanForm>
    </Dialog>
  );
}
