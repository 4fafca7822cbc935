/** The tab's one SSE connection: Activity and change notices always, and the messages of the open Channel. */
import { remember } from "../i18n/wordings";
import { createStore } from "../ui/store";
import { address } from "./client";
import { refresh, refreshAllBut } from "./queries";
import type { Events, Method } from "./types";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** The largest reads, and the notices that alone keep them current. */
const ROSTER_READS: Method[] = ["list", "channels", "rosterGet"];
const ROSTER_NOTICES = ["roster/changed", "channel/touched"];

/** A Channel to stream, and the revision to replay from each time the connection is made. */
interface Followed {
  channelId: string;
  after(): number;
}

export const offline = createStore(false);

const listeners = new EventTarget();
const names = new Set<string>();
let source: EventSource | undefined;
/** The connection that `source` is about to replace. It passes on the roster's notices until then. */
let outgoing: EventSource | undefined;
let followed: Followed | undefined;
let running = false;
let failures = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

/** Listens across reconnects. `open` fires on each new connection, ahead of its events. */
export function on<Name extends keyof Events | "open">(
  name: Name,
  handle: (payload: Name extends keyof Events ? Events[Name] : null) => void,
): () => void {
  const listener = (event: Event) => handle((event as CustomEvent).detail);
  listeners.addEventListener(name, listener);
  names.add(name);
  source?.addEventListener(name, forward);
  return () => listeners.removeEventListener(name, listener);
}

function forward(event: MessageEvent<string | undefined>): void {
  if (event.target === outgoing && !ROSTER_NOTICES.includes(event.type)) return;
  const detail = JSON.parse(event.data ?? "null");
  remember(detail?.sentences);
  listeners.dispatchEvent(new CustomEvent(event.type, { detail }));
}

function connect(): void {
  const channel = followed && { channelId: followed.channelId, after: String(followed.after()) };
  source = new EventSource(address("stream", { scope: "activity", ...channel }));
  for (const name of names) source.addEventListener(name, forward);
  source.onopen = () => {
    failures = 0;
    offline.set(false);
    // Change notices are not replayed, so anything may have changed since the last connection.
    void refreshAllBut(outgoing?.readyState === EventSource.OPEN ? ROSTER_READS : []);
    dropOutgoing();
  };
  // EventSource's own retry gives up for good on an error status, such as a proxy's 502 during a restart.
  source.onerror = () => {
    offline.set(failures > 0);
    // It also hides the status. This call finds a lost sign-in, or a Host that came back in recovery mode.
    void refresh("hostStatus");
    reconnect(Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
  };
}

function dropOutgoing(): void {
  outgoing?.close();
  outgoing = undefined;
}

export function reconnect(delay = 0): void {
  dropOutgoing();
  source?.close();
  clearTimeout(timer);
  if (running) timer = setTimeout(connect, delay);
}

/** Keeps the connection up until the returned function is called. */
export function runStream(): () => void {
  running = true;
  reconnect();
  return () => {
    running = false;
    reconnect();
  };
}

export function follow(channel: Followed): () => void {
  followed = channel;
  if (source?.readyState === EventSource.OPEN) {
    outgoing = source;
    connect();
  } else reconnect();
  // The connection stays, as the next Channel is about to replace it anyway.
  return () => {
    if (followed === channel) followed = undefined;
  };
}

on("roster/changed", () => Promise.all([refresh("list"), refresh("channels")]));
