/** A name typed in full is a mention too, where only one member has it. */
import type { Mention } from "./spans";

export type Target = Omit<Mention, "start" | "end">;

/** Code, which is skipped, or an `@` that is not in an e-mail address or a link. */
const SIGN = /```.*?```|`[^`\n]*`|(?<![\w/.])[@＠]/gs;
/** Chinese has no spaces, so only other scripts can make a name the start of a longer word. */
const JOINED = /^[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d_][-_]?[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]/u;

/** The targets whose name starts at `from`. Of "Ada" and "Ada Lee", only the longer counts. */
function namedAt(body: string, from: number, targets: Target[]): Target[] {
  const named = targets.filter(({ label }) => {
    const end = from + label.length;
    return body.slice(from, end).toLowerCase() === label.toLowerCase() && !JOINED.test(body.slice(end - 1, end + 2));
  });
  return named.filter(({ label }) => named.every((other) => other.label.length <= label.length));
}

/** Adds one mention for each target that is named and was not picked. `ambiguous` are names that several have. */
export function withTyped(typed: string, picked: Mention[], targets: Target[]) {
  const mentions = [...picked];
  const ambiguous = new Set<string>();
  let body = typed;
  for (const { 0: sign, index: start } of typed.matchAll(SIGN)) {
    const [target, namesake] = sign.length === 1 ? namedAt(typed, start + 1, targets) : [];
    if (!target) continue;
    const end = start + 1 + target.label.length;
    if (mentions.some((it) => it.start < end && start < it.end)) continue;
    if (namesake) ambiguous.add(target.label);
    else if (!mentions.some((it) => it.botSlug === target.botSlug && !it.allBots === !target.allBots)) {
      mentions.push({ ...target, start, end });
      // The Host wants a mention to read exactly as its label.
      body = `${body.slice(0, start)}@${target.label}${body.slice(end)}`;
    }
  }
  return { body, mentions: mentions.sort((a, b) => a.start - b.start), ambiguous: [...ambiguous] };
}
