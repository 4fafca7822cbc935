/** Puts the roster's entries where the Host's arrangement says, and works out what a drop asks of the Host. */

import type { RowTarget } from "../../app/layout/features";
import type { Args, Value } from "../../core/api/types";

export type Arrangement = Value<"rosterGet">;

export const PINNED = "pinned";
export const LOOSE = "loose";

export interface Entry extends RowTarget {
  id: string;
  name: string;
  activeAt: string;
}

export interface Section {
  id: string;
  name: string;
  entries: Entry[];
}

export interface Arranged {
  arrangement: Arrangement;
  pinned: Entry[];
  top: (Entry | Section)[];
  archived: Entry[];
  hidden: Entry[];
  /** The pins and the rows, in order: all but the archived and the hidden. */
  shown: Entry[];
}

export const isSection = (part: Entry | Section): part is Section => "entries" in part;
export const sortOf = ({ sortMode, sortModes }: Arrangement, scope: string) => sortModes[scope] ?? sortMode;
export const unreadIn = (entries: Entry[]) => entries.reduce((sum, { channel }) => sum + (channel?.unread ?? 0), 0);

const collator = new Intl.Collator(undefined, { numeric: true });
const byName = (a: Entry, b: Entry) => collator.compare(a.name, b.name);
/** The Host's timestamps are all UTC and of one length, so they sort as text. */
export const byRecency = (a: Entry, b: Entry) => Number(a.activeAt < b.activeAt) - Number(a.activeAt > b.activeAt);
const ORDERS = { recent: byRecency, name: byName, manual: () => 0 };

export function arrange(entries: Entry[], arrangement: Arrangement): Arranged {
  const unplaced = new Map(entries.map((entry) => [entry.id, entry]));
  /** An entry goes to the first place that asks for it. */
  const take = (ids: string[]) =>
    ids.flatMap((id) => {
      const entry = unplaced.get(id);
      unplaced.delete(id);
      return entry ?? [];
    });
  const sorted = (ids: string[], scope: string) => take(ids).sort(ORDERS[sortOf(arrangement, scope)]);

  const hidden = take(arrangement.hidden);
  const archived = take(entries.flatMap(({ id, bot }) => (bot?.standing === "archived" ? id : []))).sort(byName);
  const pinned = sorted(arrangement.pins, PINNED);
  const sections = arrangement.sections.map(({ id, name, channelIds }) => ({
    id,
    name,
    entries: sorted(channelIds, id),
  }));
  const placed = arrangement.topOrder.flatMap<Entry | Section>((id) =>
    unplaced.has(id) ? take([id]) : sections.filter((section) => section.id === id),
  );
  // A new Channel may be read a moment before the arrangement that has it.
  const byHand = [...unplaced.values(), ...placed];
  const mode = sortOf(arrangement, LOOSE);
  const loose = byHand.flatMap((part) => (isSection(part) ? [] : part));
  const top = mode === "manual" ? byHand : [...sections, ...loose.sort(ORDERS[mode])];
  const shown = [...pinned, ...top.flatMap((part) => (isSection(part) ? part.entries : part))];
  return { arrangement, pinned, top, archived, hidden, shown };
}

/** The ids in a scope, as they are shown. */
export function membersOf({ pinned, top }: Arranged, scope: string): string[] {
  const section = top.filter(isSection).find(({ id }) => id === scope);
  return (scope === PINNED ? pinned : scope === LOOSE ? top : (section?.entries ?? [])).map(({ id }) => id);
}

/** A place in a scope: beside one of its members, or with none, at its start or end. */
export interface Drop {
  scope: string;
  beside?: string;
  after: boolean;
}

export type Change =
  | { method: "rosterBatch"; args: Args<"rosterBatch"> }
  | { method: "topReorder" | "sectionReorder"; args: { order: string[] } };

/** What puts Channels, or one section, at `drop`. Undefined if they are there already. */
export function changeFor(roster: Arranged, ids: string[], { scope, beside, after }: Drop): Change | undefined {
  const members = membersOf(roster, scope);
  const at = beside ? members.indexOf(beside) + Number(after) : after ? members.length : 0;
  const moved = new Set(ids);
  const others = (part: string[]) => part.filter((id) => !moved.has(id));
  const order = [...others(members.slice(0, at)), ...ids, ...others(members.slice(at))];
  if (order.every((id, index) => id === members[index])) return undefined;

  const byHand = sortOf(roster.arrangement, scope) === "manual";
  const sections = new Set(roster.arrangement.sections.map(({ id }) => id));
  if (ids.some((id) => sections.has(id))) {
    const leading = order.slice(0, sections.size);
    return !byHand && leading.every((id) => sections.has(id))
      ? { method: "sectionReorder", args: { order: leading } }
      : { method: "topReorder", args: { order } };
  }
  // Reordering a scope asks for an order of one's own. Dropping a newcomer into a sorted one does not.
  const reorders = order.length === members.length;
  return {
    method: "rosterBatch",
    args: {
      action: scope === PINNED ? "pin" : "move",
      channelIds: ids,
      sectionId: sections.has(scope) ? scope : undefined,
      order: byHand || reorders ? order : undefined,
    },
  };
}
