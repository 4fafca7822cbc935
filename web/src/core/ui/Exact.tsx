import "./exact.css";
import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { useText } from "../i18n/language";
import { text } from "./text";

/** Runs of characters that draw nothing, pass for a space, or change the order of those around them. */
const UNSEEN = /((?:(?![ \t\n])[\p{Cc}\p{Cf}\p{Z}\p{Default_Ignorable_Code_Point}\u2800])+)/u;

const codeOf = (character: string) => `U+${character.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}`;

/** Text in which nothing can hide. */
export function Revealed({ value }: { value: string }) {
  const t = useText(text);
  return value.split(UNSEEN).map((part, index) =>
    index % 2 ? (
      <mark key={index} className="unseen" title={t.invisible}>
        {[...part].map(codeOf).join(" ")}
      </mark>
    ) : (
      part
    ),
  );
}

const CHANGES: Record<string, string> = { "+": "added", "-": "removed", "@": "heading" };

/** Neighbouring lines of one kind share an element, so a long diff makes few. */
function diffRuns(diff: string): ReactNode {
  const runs: { change?: string; from: number; lines: string[] }[] = [];
  const all = diff.replace(/\n$/, "").split("\n");
  // Anywhere else, a line that starts with `---` is a removed one.
  const headings = all[0]?.startsWith("--- ") && all[1]?.startsWith("+++ ") && all[2]?.startsWith("@@") ? 2 : 0;
  for (const [from, line] of all.entries()) {
    const change = from < headings ? "heading" : CHANGES[line.charAt(0)];
    const last = runs.at(-1);
    if (last && last.change === change) last.lines.push(line);
    else runs.push({ change, from, lines: [line] });
  }
  return runs.map(({ change, from, lines }) => (
    <span key={from} data-change={change ?? "none"}>
      <Revealed value={`${lines.join("\n")}\n`} />
    </span>
  ));
}

/** A command, a diff or any other text that must be read exactly as a program would. It says when some is out of view. */
export function Exact({ value, diff, command }: { value: string; diff?: boolean; command?: boolean }) {
  const t = useText(text);
  const box = useRef<HTMLPreElement>(null);
  const [overflows, setOverflows] = useState(false);
  useLayoutEffect(() => {
    const element = box.current;
    if (!element || !value) return;
    const observer = new ResizeObserver(() => setOverflows(element.scrollHeight > element.clientHeight + 1));
    observer.observe(element);
    return () => observer.disconnect();
  }, [value]);
  return (
    <div className="exact" data-diff={diff} data-command={command}>
      <pre ref={box} tabIndex={overflows ? 0 : undefined}>
        {diff ? diffRuns(value) : <Revealed value={value} />}
      </pre>
      {overflows && <p className="hint">{t.overflows(value.replace(/\n$/, "").split("\n").length)}</p>}
    </div>
  );
}
