import type { Schemas } from "../api/types";

/** How the Host made a sentence: `id` is its English template. */
export type Wording = Schemas["Wording"];

/** Translations, by their English template. */
export type Catalog = ReadonlyMap<string, string>;

/** As in Python: `{name}`, perhaps with a format that the Host has already applied. */
const SLOT = /\{(\w+)[^{}]*\}( ?)/g;

/** A template that the catalog lacks stays in English. A parameter is translated only if it is a sentence too. */
export function translate(catalog: Catalog, { id, params }: Wording): string {
  return (catalog.get(id) ?? id).replace(SLOT, (slot, name: string, space: string) => {
    const value = Object.hasOwn(params, name) ? params[name] : undefined;
    if (value === undefined) return slot;
    if (typeof value === "string") return value + space;
    const said = translate(catalog, value);
    return said.endsWith("。") ? said : said + space;
  });
}
