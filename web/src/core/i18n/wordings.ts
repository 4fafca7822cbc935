import type { Wording } from "./catalog";

const wordings = new Map<string, Wording>();

/** Keeps the `sentences` that came with an answer or an event, so that their English finds them wherever it shows. */
export function remember(sentences: Record<string, Wording> = {}): void {
  for (const [english, wording] of Object.entries(sentences)) wordings.set(english, wording);
}

/** A sentence that came with no wording is its own id. */
export const wordingOf = (english: string): Wording => wordings.get(english) ?? { id: english, params: {} };
