import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { useMoment } from "../schedules/moments";
import { text } from "./text";

export type Goal = Schemas["Goal"];

export const isOpen = (goal: Goal) => goal.state === "active" || goal.state === "paused";

export function Standing({ goal: { state, checkAt } }: { goal: Goal }) {
  const t = useText(text);
  const moment = useMoment();
  return <div className="hint">{state === "active" && checkAt ? t.nextCheck(moment(checkAt)) : t.states[state]}</div>;
}
