/** A mention is a span of the text with a typed target. The Host finds none in text alone. */
import type { Message } from "../../../core/api/types";

export type Mention = NonNullable<Message["mentions"]>[number];

export const shifted = (mention: Mention, by: number) => ({
  ...mention,
  start: mention.start + by,
  end: mention.end + by,
});

/** Moves mentions along with one edit. One that the edit touched becomes plain text. */
export function afterEdit(mentions: Mention[], before: string, after: string, caret: number): Mention[] {
  if (mentions.length === 0) return mentions;
  // The edit ends at the caret. That tells which of two equal neighbours was typed or deleted.
  let tail = 0;
  while (tail < after.length - caret && before.at(-tail - 1) === after.at(-tail - 1)) tail++;
  let head = 0;
  while (head < Math.min(before.length, after.length) - tail && before[head] === after[head]) head++;
  return mentions.flatMap((mention) => {
    if (mention.end <= head) return mention;
    return mention.start >= before.length - tail ? shifted(mention, after.length - before.length) : [];
  });
}

/** The text in pieces, of which some are mentions. */
export function split(body: string, mentions: Mention[] = []): { text: string; mention?: Mention }[] {
  let from = 0;
  const pieces = mentions
    .toSorted((a, b) => a.start - b.start)
    .flatMap((mention) => {
      const lead = body.slice(from, mention.start);
      from = mention.end;
      return [{ text: lead }, { text: body.slice(mention.start, mention.end), mention }];
    });
  return [...pieces, { text: body.slice(from) }];
}

export interface Trigger {
  sign: "@" | "#" | "/";
  start: number;
  sought: string;
}

const LONGEST_SOUGHT = 40;

/** The `@`, `#` or opening `/` that is being completed at the caret. A Chinese keyboard may give the full-width sign. */
export function triggerAt(body: string, caret: number, mentions: Mention[]): Trigger | undefined {
  if (caret === body.length && /^\/[^\s/]*$/.test(body))
    return { sign: "/", start: 0, sought: body.slice(1).toLowerCase() };
  const recent = body.slice(Math.max(0, caret - LONGEST_SOUGHT), caret);
  const [whole, sign, sought = ""] = /([@＠#＃])(?!\s)([^\n@＠#＃]*)$/.exec(recent) ?? [];
  if (!whole || !sign) return undefined;
  const start = caret - whole.length;
  // Not in an e-mail address or a link. Chinese has no spaces, so any other character may come first.
  if (/[\w/.]/.test(body[start - 1] ?? "") || mentions.some((it) => it.start < caret && start < it.end))
    return undefined;
  return { sign: "@＠".includes(sign) ? "@" : "#", start, sought: sought.toLowerCase() };
}
