import "./plans.css";
import { ArrowUp, Plus, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useRead } from "../../core/api/queries";
import type { ModelSettings, Provider } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading, Problem } from "../../core/ui/Feedback";
import type { Allowed, Plan } from "./plan";
import { RouteFields, startingRoute } from "./RouteFields";
import { text } from "./text";

interface PlanFormProps {
  /** Without one, the form starts from the Profile's default model. */
  plan?: Plan | null;
  saving: { isPending: boolean; error: Error | null };
  onSave(plan: Plan): void;
  onCancel(): void;
  /** Goes above the Routes. */
  children: ReactNode;
}

type Row = Allowed & { key: number };

let lastKey = 0;
const toRow = (allowed: Allowed): Row => ({ ...allowed, key: ++lastKey });

export function PlanForm(props: PlanFormProps) {
  const { data, error, refetch } = useRead("modelSettings", {});
  return data ? <LoadedForm {...props} settings={data} /> : <Loading error={error} retry={refetch} />;
}

function LoadedForm({
  plan,
  settings,
  saving,
  onSave,
  onCancel,
  children,
}: PlanFormProps & { settings: ModelSettings }) {
  const t = useText(text);
  const { providers } = settings;
  const [orchestrator, setOrchestrator] = useState(plan?.orchestrator ?? settings.route ?? startingRoute(providers[0]));
  const [assignments, setAssignments] = useState(() => plan?.assignments?.map(toRow) ?? []);
  const [fallbacks, setFallbacks] = useState(() => plan?.fallbacks?.map((route) => toRow({ route })) ?? []);
  const [recurring, setRecurring] = useState(() => (plan?.recurring ? [toRow({ route: plan.recurring })] : []));
  const newRow = () => toRow({ route: { ...orchestrator, model: "", effort: undefined } });
  return (
    <form
      className="form plan-form"
      onSubmit={(event) => {
        event.preventDefault();
        onSave({
          orchestrator,
          assignments: assignments.map(({ route, efforts }) => ({ route, efforts })),
          fallbacks: fallbacks.map(({ route }) => route),
          recurring: recurring[0]?.route,
        });
      }}
    >
      {children}
      <Part title={t.orchestrator} hint={t.orchestratorHint}>
        <div className="route-card">
          <RouteFields
            providers={providers}
            value={{ route: orchestrator }}
            onChange={({ route }) => setOrchestrator(route)}
          />
        </div>
      </Part>
      <Part title={t.assignments} hint={t.assignmentsHint}>
        <Rows providers={providers} rows={assignments} titleOf={t.assignment} withEfforts onChange={setAssignments} />
        <Button small icon={Plus} onClick={() => setAssignments([...assignments, newRow()])}>
          {t.addAssignment}
        </Button>
      </Part>
      <Part title={t.recurring} hint={t.recurringHint}>
        <Rows providers={providers} rows={recurring} titleOf={() => t.recurring} onChange={setRecurring} />
        {recurring.length === 0 && (
          <Button small icon={Plus} onClick={() => setRecurring([newRow()])}>
            {t.addRecurring}
          </Button>
        )}
      </Part>
      <Part title={t.fallbacks} hint={t.fallbacksHint}>
        <Rows providers={providers} rows={fallbacks} titleOf={t.fallback} onChange={setFallbacks} />
        <Button small icon={Plus} onClick={() => setFallbacks([...fallbacks, newRow()])}>
          {t.addFallback}
        </Button>
      </Part>
      <Problem error={saving.error} />
      <div className="actions">
        <Button onClick={onCancel}>{t.cancel}</Button>
        <Button type="submit" variant="primary" busy={saving.isPending}>
          {t.save}
        </Button>
      </div>
    </form>
  );
}

function Part({ title, hint, children }: { title: string; hint: string; children: ReactNode }) {
  return (
    <fieldset className="plan-part">
      <legend>{title}</legend>
      <p className="hint">{hint}</p>
      {children}
    </fieldset>
  );
}

interface RowsProps {
  providers: Provider[];
  rows: Row[];
  withEfforts?: boolean;
  titleOf(place: number): string;
  onChange(rows: Row[]): void;
}

function Rows({ providers, rows, withEfforts, titleOf, onChange }: RowsProps) {
  const t = useText(text);
  return rows.map((row, index) => {
    const others = rows.filter((each) => each !== row);
    const place = (placed: Row, at: number) => onChange([...others.slice(0, at), placed, ...others.slice(at)]);
    return (
      <fieldset key={row.key} className="route-card" aria-label={titleOf(index + 1)}>
        <header className="inline">
          <span className="grow hint">{titleOf(index + 1)}</span>
          {index > 0 && <IconButton icon={ArrowUp} label={t.moveUp} onClick={() => place(row, index - 1)} />}
          <IconButton icon={X} label={t.remove} onClick={() => onChange(others)} />
        </header>
        <RouteFields
          providers={providers}
          value={row}
          withEfforts={withEfforts}
          onChange={(changed) => place({ ...changed, key: row.key }, index)}
        />
      </fieldset>
    );
  });
}
