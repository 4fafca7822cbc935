import { useState } from "react";
import { channelAddress, dmAddress, sessionAddress } from "../../app/layout/route";
import type { Args, Value } from "../../core/api/types";

export type View = NonNullable<Args<"humanAttention">["view"]>;
export type Item = Value<"humanAttention">["items"][number];
export type Action = NonNullable<Item["action"]>;

/** A Channel's unread row gets a new id with each message, and a repair with each failure. Each is still one row. */
export function keyOf({ id, kind, channelId, action }: Item): string {
  if (action?.kind === "repair") return `repair:${action.slug}:${action.sessionId ?? action.subject ?? action.code}`;
  return kind === "unread" ? `unread:${channelId}` : id;
}

export const messageIdOf = (item: Item) => item.message?.id ?? item.action?.messageId ?? undefined;

export function sourceAddress(item: Item): string {
  const { channelId, action } = item;
  if (channelId || !action) return channelAddress(channelId ?? "", messageIdOf(item));
  return action.sessionId ? sessionAddress(action.slug, action.sessionId) : dmAddress(action.slug);
}

export interface Row {
  item: Item;
  /** The Host no longer lists it. */
  gone: boolean;
}

function merge(before: Row[], items: Item[]): Row[] {
  const listed = new Set(items.map(keyOf));
  const rows = items.map((item) => ({ item, gone: false }));
  before.forEach(({ item }, index) => {
    if (!listed.has(keyOf(item))) rows.splice(index, 0, { item, gone: true });
  });
  return rows;
}

/**
 * Keeps a settled item in its place for as long as the list is open. If it went at once, the second half of a double
 * click would land on the next approval.
 */
export function useRows(items: Item[]): Row[] {
  const [state, setState] = useState({ items, rows: merge([], items) });
  if (state.items === items) return state.rows;
  const rows = merge(state.rows, items);
  setState({ items, rows });
  return rows;
}
