import { useRef, useState } from "react";
import type { Arranged } from "./arrange";
import type { Item } from "./layout";

export type Selection = ReturnType<typeof useSelection>;

/** The rows picked for one change. A row that leaves the roster leaves the selection. */
export function useSelection({ shown }: Arranged, items: Item[]) {
  const [picked, setPicked] = useState<ReadonlySet<string>>(new Set());
  const anchor = useRef<string>(undefined);
  const entries = picked.size > 0 ? shown.filter(({ id }) => picked.has(id)) : [];
  return {
    entries,
    has: (id: string) => picked.has(id) && entries.some((entry) => entry.id === id),
    clear() {
      anchor.current = undefined;
      if (picked.size > 0) setPicked(new Set());
    },
    toggle(id: string) {
      const next = new Set(picked);
      if (!next.delete(id)) next.add(id);
      anchor.current = id;
      setPicked(next);
    },
    /** Selects from the row last toggled, or else from `fallback`, to `id`. */
    extend(id: string, fallback = id) {
      const ids = items.map((item) => item.id);
      const from = [anchor.current, fallback].find((each) => each && ids.includes(each)) ?? id;
      const ends = [ids.indexOf(from), ids.indexOf(id)];
      anchor.current = from;
      setPicked(new Set(ids.slice(Math.min(...ends), Math.max(...ends) + 1)));
    },
  };
}
