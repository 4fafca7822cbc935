/** The parts that the reports before a deletion and a purge share. */
import { type ReactNode, useId } from "react";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { text } from "./text";

/** Lines that are empty or false are left out, and so is the heading if all are. */
export function Facts({ title, lines }: { title?: string; lines: (string | false | 0 | undefined)[] }) {
  const id = useId();
  const shown = [...new Set(lines.filter(Boolean))];
  if (!shown.length) return null;
  return (
    <div className="facts">
      {title && <h3 id={id}>{title}</h3>}
      <ul aria-labelledby={title && id}>
        {shown.map((line) => (
          <li key={line || ""}>{line}</li>
        ))}
      </ul>
    </div>
  );
}

export function Copies({ copies }: { copies: Schemas["Copy"][] }) {
  const t = useText(text);
  return <Facts title={t.copiesTitle} lines={copies.map(({ kind, subject }) => t.copies[kind](subject ?? ""))} />;
}

export function Tick(props: { checked: boolean; onChange(checked: boolean): void; children: ReactNode }) {
  return (
    <label className="tick">
      <input type="checkbox" checked={props.checked} onChange={(event) => props.onChange(event.target.checked)} />
      <span className="grow">{props.children}</span>
    </label>
  );
}
