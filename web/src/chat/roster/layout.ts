/** Where each part of the roster is drawn. Sizes are fixed, so a list of any length is laid out without the DOM. */
import { type Arranged, type Drop, type Entry, isSection, LOOSE, PINNED, type Section } from "./arrange";

export const ARCHIVED = "archived";
export const FOUND = "found";
export const HIDDEN = "hidden";
export const PIN_COLUMNS = 3;

const HEIGHTS = { pin: 80, row: 56, icon: 48, heading: 32, line: 13 };

type Part =
  | { kind: "pin"; entry: Entry; column: number }
  | { kind: "row" | "icon"; entry: Entry }
  | { kind: "heading"; section: Section; folded: boolean }
  /** Closes the pins or a section, which is its `scope`. */
  | { kind: "line" };

export type Item = Part & { id: string; scope: string; top: number; height: number };

class Column {
  readonly items: Item[] = [];
  private bottom = 0;

  add(id: string, scope: string, part: Part): void {
    const height = HEIGHTS[part.kind];
    if (part.kind !== "pin" || part.column === 0) this.bottom += height;
    this.items.push({ ...part, id, scope, top: this.bottom - height, height });
  }

  entries(kind: "row" | "icon", scope: string, entries: Entry[]): void {
    for (const entry of entries) this.add(entry.id, scope, { kind, entry });
  }

  close(scope: string): void {
    this.add(`${scope}.end`, scope, { kind: "line" });
  }
}

export function listLayout({ pinned, top, archived }: Arranged, folds: Record<string, boolean>): Item[] {
  const column = new Column();
  function addSection(section: Section, scope: string, folded: boolean) {
    column.add(section.id, scope, { kind: "heading", section, folded });
    if (!folded) column.entries("row", section.id, section.entries);
  }
  for (const [index, entry] of pinned.entries()) {
    column.add(entry.id, PINNED, { kind: "pin", entry, column: index % PIN_COLUMNS });
  }
  if (pinned.length > 0) column.close(PINNED);
  for (const [index, part] of top.entries()) {
    if (!isSection(part)) {
      column.entries("row", LOOSE, [part]);
      continue;
    }
    addSection(part, LOOSE, folds[part.id] ?? false);
    const next = top[index + 1];
    // A heading is divider enough.
    if (!next || !isSection(next)) column.close(part.id);
  }
  if (archived.length > 0) addSection({ id: ARCHIVED, name: "", entries: archived }, ARCHIVED, folds[ARCHIVED] ?? true);
  return column.items;
}

export function railLayout({ pinned, top }: Arranged): Item[] {
  const column = new Column();
  column.entries("icon", PINNED, pinned);
  if (pinned.length > 0) column.close(PINNED);
  for (const part of top) {
    if (isSection(part)) column.entries("icon", part.id, part.entries);
    else column.entries("icon", LOOSE, [part]);
  }
  return column.items;
}

export function foundLayout({ shown, archived, hidden }: Arranged, sought: string): Item[] {
  const column = new Column();
  const matches = ({ name, bot }: Entry) =>
    [name, ...(bot?.roles ?? [])].some((it) => it.toLowerCase().includes(sought));
  column.entries("row", FOUND, [...shown, ...archived].filter(matches));
  column.entries("row", HIDDEN, hidden.filter(matches));
  return column.items;
}

export const isMovable = ({ scope }: Item) => ![ARCHIVED, FOUND, HIDDEN].includes(scope);

/** Where letting go would put what is dragged. `along` runs from 0 to 1 down the item, or across a pin. */
export function dropOn(item: Item, along: number, dragged: Item): Drop | undefined {
  const { id, kind, scope } = item;
  const after = along > 0.5;
  if (!isMovable(item)) return undefined;
  if (kind === "line")
    return scope === PINNED ? { scope: LOOSE, after: false } : { scope: LOOSE, beside: scope, after: true };
  if (dragged.kind !== "heading") {
    return kind === "heading" && along > 0.2 ? { scope: id, after: false } : { scope, beside: id, after };
  }
  if (scope === PINNED) return undefined;
  if (scope !== LOOSE) return { scope: LOOSE, beside: scope, after: true };
  // The lower half of an open section's heading is still above its rows.
  return { scope, beside: id, after: after && (kind !== "heading" || item.folded) };
}
