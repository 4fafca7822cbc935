/** The part of a Channel held in memory: always one unbroken run of revisions, of bounded length. */
import type { Args, Events, Message, Value } from "../../../core/api/types";

export const CAPACITY = 500;
const LARGEST_PAGE = 200;

export type Edge = "older" | "newer";
export type Loaded = Value<"channelTimeline">;
export type PageRequest = Omit<Args<"channelTimeline">, "channelId">;

export interface MessageWindow {
  entries: Message[];
  /** The newest revision known to exist, which may lie beyond `entries`. */
  head: number;
  /** Cursors are opaque, so an edge that was trimmed or has grown live has none. */
  cursors: Partial<Record<Edge, string | null>>;
}

const first = (entries: Message[]) => entries[0]?.revision ?? 1;
const last = (entries: Message[]) => entries.at(-1)?.revision ?? 0;

export const hasOlder = (window: MessageWindow) => first(window.entries) > 1;
export const hasNewer = (window: MessageWindow) => last(window.entries) < window.head;

/** A window of just this page. `head` keeps what the stream announced while the page was on its way. */
export function fromPage({ page, revision }: Loaded, head = 0): MessageWindow {
  return {
    entries: page.entries,
    head: Math.max(head, revision),
    cursors: { older: page.olderCursor, newer: page.newerCursor },
  };
}

/** The request that continues the window past an edge. */
export function nextRequest({ entries, cursors }: MessageWindow, edge: Edge): PageRequest {
  const cursor = cursors[edge];
  if (cursor) return { direction: edge, cursor };
  const outermost = entries.at(edge === "older" ? 0 : -1);
  return outermost ? { direction: "around", around: outermost.id } : { direction: "latest" };
}

/** Adds a page at one edge and trims the other. A page that no longer touches the window is dropped. */
export function extend(window: MessageWindow, loaded: Loaded, edge: Edge, capacity = CAPACITY): MessageWindow {
  const { entries, cursors } = window;
  const page = fromPage(loaded, window.head);
  if (entries.length === 0) return page;
  const added = page.entries.filter(({ revision }) =>
    edge === "older" ? revision < first(entries) : revision > last(entries),
  );
  const touches = edge === "older" ? last(added) + 1 === first(entries) : first(added) - 1 === last(entries);
  if (added.length === 0 || !touches) return { ...window, head: page.head };
  return {
    entries: edge === "older" ? [...added, ...entries].slice(0, capacity) : [...entries, ...added].slice(-capacity),
    head: page.head,
    cursors: { ...(entries.length + added.length > capacity ? {} : cursors), [edge]: page.cursors[edge] },
  };
}

/**
 * Takes a live message. It is only counted, for a later page to fetch, when it would leave a gap, or when making room
 * would trim what someone who has scrolled up may be reading.
 */
export function receive(
  window: MessageWindow,
  message: Message,
  following: boolean,
  capacity = CAPACITY,
): MessageWindow {
  const { entries, cursors } = window;
  const head = Math.max(window.head, message.revision);
  const full = entries.length >= capacity;
  if (message.revision !== last(entries) + 1 || (full && !following)) {
    return head === window.head ? window : { ...window, head };
  }
  return { entries: [...entries, message].slice(-capacity), head, cursors: full ? {} : { older: cursors.older } };
}

/** The requests that read exactly these messages. */
export function requestsFor(entries: Message[]): PageRequest[] {
  return Array.from({ length: Math.ceil(entries.length / LARGEST_PAGE) }, (_, index) => {
    const run = entries.slice(index * LARGEST_PAGE, (index + 1) * LARGEST_PAGE);
    return { around: run[Math.floor((run.length - 1) / 2)]?.id, limit: run.length };
  });
}

/** Swaps in newer copies of the messages that are held. */
export function replaced(window: MessageWindow, pages: Loaded[]): MessageWindow {
  const fresh = new Map(pages.flatMap(({ page }) => page.entries).map((message) => [message.id, message]));
  return { ...window, entries: window.entries.map((message) => fresh.get(message.id) ?? message) };
}

/** Applies changed receipts to the messages that are held. */
export function withReceipts(window: MessageWindow, changes: Events["channel/receipts"]["receipts"]): MessageWindow {
  const entries = window.entries.map((message) => {
    const own = changes.filter(({ messageId }) => messageId === message.id);
    if (own.length === 0) return message;
    const states = new Map([...(message.receipts ?? []), ...own].map(({ botSlug, state }) => [botSlug, state]));
    const receipts = [...states].flatMap(([botSlug, state]) => (state === "revoked" ? [] : { botSlug, state }));
    return { ...message, receipts };
  });
  return { ...window, entries };
}
