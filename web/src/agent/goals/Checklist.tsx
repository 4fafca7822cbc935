import { Circle, CircleCheck, CircleDot } from "lucide-react";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

const ICONS = { todo: Circle, doing: CircleDot, done: CircleCheck };

export function Checklist({ items, purpose }: Schemas["Checklist"]) {
  const t = useText(text);
  const done = items.filter((item) => item.state === "done").length;
  return (
    <details className="goals-fold checklist" open={done < items.length}>
      <summary>
        <span className="grow truncate">{purpose ?? t.checklist}</span>
        <span className="hint">
          {done}/{items.length}
        </span>
      </summary>
      <ul className="list">
        {items.map(({ text, state = "todo" }, index) => {
          const Icon = ICONS[state];
          return (
            <li key={index} data-state={state}>
              <Icon role="img" aria-hidden={false} aria-label={t.steps[state]} />
              <span className="grow">{text}</span>
            </li>
          );
        })}
      </ul>
    </details>
  );
}
