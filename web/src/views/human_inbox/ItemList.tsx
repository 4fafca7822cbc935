import "./inbox.css";
import { type ReactNode, useMemo } from "react";
import { useShown } from "../../app/push/useShown";
import { usePages } from "../../core/api/pages";
import type { Args } from "../../core/api/types";
import { ShowMore } from "../../core/ui/ShowMore";
import { ItemRow } from "./ItemRow";
import { keyOf, useRows } from "./items";

interface ItemListProps extends Omit<Args<"humanAttention">, "cursor"> {
  empty: ReactNode;
}

/** One view of the Human Inbox. Give it a new `key` with another view, filter or order. */
export function ItemList({ empty, ...wanted }: ItemListProps) {
  const pages = usePages("humanAttention", wanted, ({ nextCursor }) =>
    nextCursor ? { cursor: nextCursor } : undefined,
  );
  // A cached answer is being read again. What it lists would otherwise stay behind as settled.
  const data = pages.isStale && !pages.isFetchedAfterMount ? undefined : pages.data;
  const items = useMemo(() => data?.pages.flatMap((page) => page.items) ?? [], [data]);
  const rows = useRows(items);
  useShown(items);
  if (data && rows.length === 0) return empty;
  return (
    <>
      <ul className="list inbox-list">
        {rows.map((row) => (
          <ItemRow key={keyOf(row.item)} row={row} />
        ))}
      </ul>
      <ShowMore pages={pages} />
    </>
  );
}
