import "./goals.css";
import { Ban, CircleCheck, CirclePause, Plus, Target } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { Section } from "../../core/ui/Section";
import { Checklist } from "./Checklist";
import { type Goal, isOpen, Standing } from "./Standing";
import { text } from "./text";

const GoalDialog = lazy(() => import("./GoalDialog"));
const NewGoalDialog = lazy(() => import("./NewGoalDialog"));

const ICONS = { active: Target, paused: CirclePause, done: CircleCheck, cancelled: Ban };
const TONES = { active: "info", paused: "warning", done: "good", cancelled: undefined };

export function GoalsEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("goals", { slug: bot.slug });
  const [open, setOpen] = useState<string>();
  const { goals = [], checklists = [], assignments = [] } = data ?? {};
  const closed = goals.filter((goal) => !isOpen(goal));
  const opened = goals.find((goal) => goal.id === open);
  const close = () => setOpen(undefined);
  return (
    <Section title={t.goals} action={<IconButton icon={Plus} label={t.add} onClick={() => setOpen("new")} />}>
      {!data && <Loading error={error} retry={refetch} />}
      {data && goals.length + checklists.length === 0 && <p className="hint">{t.none(bot.displayName)}</p>}
      <Rows goals={goals.filter(isOpen)} onOpen={setOpen} />
      {checklists.map((checklist) => (
        <Checklist key={checklist.sessionId} {...checklist} />
      ))}
      {closed.length > 0 && (
        <details className="goals-fold">
          <summary className="hint">{t.closed(closed.length)}</summary>
          <Rows goals={closed} onOpen={setOpen} />
        </details>
      )}
      {open === "new" && <NewGoalDialog slug={bot.slug} onClose={close} />}
      {opened && (
        <GoalDialog goal={opened} owned={assignments.filter((each) => each.goalId === open)} onClose={close} />
      )}
    </Section>
  );
}

function Rows({ goals, onOpen }: { goals: Goal[]; onOpen(id: string): void }) {
  return (
    <ul className="list">
      {goals.map((goal) => {
        const Icon = ICONS[goal.state];
        return (
          <li key={goal.id} className="item item-button" data-tone={TONES[goal.state]}>
            <Icon />
            <div className="grow">
              <button type="button" className="truncate" onClick={() => onOpen(goal.id)}>
                {goal.title}
              </button>
              {goal.progress && <div className="hint clamp">{goal.progress}</div>}
              <Standing goal={goal} />
            </div>
          </li>
        );
      })}
    </ul>
  );
}
