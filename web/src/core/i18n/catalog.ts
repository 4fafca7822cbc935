/**
 * Translates what the Host wrote. The Host words everything once, in English, for people and models alike, and a
 * catalog knows a sentence by that wording, so rows that were stored long ago are translated too.
 *
 * In an entry, `{name}` stands for any text. The translation carries it over untouched, or as `{>name}` looks it up
 * among the phrases.
 */
export interface Catalog {
  sentences: Record<string, string>;
  phrases: Record<string, string>;
}

export interface Translator {
  /** Sentence by sentence. Those that the catalog lacks stay in English. */
  sentences(english: string): string;
  /** What an approval is for, or its scope: all of it, or not at all. */
  phrase(english: string): string;
  /** A card's summary, whose first line alone is the Host's. */
  summary(english: string): string;
}

const SLOT = /\{(>?)(\w+)\}/g;
/** Each slot multiplies the ways to split a text that almost fits. */
const LONGEST = 1000;

function compile(entries: Record<string, string>) {
  const fixedLength = (english: string) => english.replace(SLOT, "").length;
  return Object.entries(entries)
    .toSorted(([a], [b]) => fixedLength(b) - fixedLength(a))
    .map(([english, translation]) => {
      const source = english.replace(/[.*+?^$()|[\]\\]/g, "\\$&").replace(SLOT, "(?<$2>.+?)");
      return { pattern: new RegExp(`^${source}$`, "s"), translation };
    });
}

export function translator(catalog: Catalog): Translator {
  const [sentences, phrases] = [compile(catalog.sentences), compile(catalog.phrases)];

  function lookUp(entries: typeof phrases, english: string): string {
    if (english.length > LONGEST) return english;
    for (const { pattern, translation } of entries) {
      const match = pattern.exec(english);
      if (!match) continue;
      return translation.replace(SLOT, (_, nested, name) => {
        const value = match.groups?.[name] ?? "";
        return nested ? lookUp(phrases, value) : value;
      });
    }
    return english;
  }

  return {
    sentences: (english) =>
      english
        .split(/(?<=\.) /)
        .map((sentence) => lookUp(sentences, sentence))
        .reduce((said, next) => (said.endsWith("。") ? said + next : `${said} ${next}`)),
    phrase: (english) => lookUp(phrases, english),
    summary: (english) => english.replace(/^.*/, (line) => lookUp(phrases, line)),
  };
}
