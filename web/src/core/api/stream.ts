/** This tab's share of the stream: Activity and change notices always, and the messages of the open Channel. */
import { remember } from "../i18n/wordings";
import { pageVisible } from "../ui/browser";
import { createStore } from "../ui/store";
import { address, call, Unreachable } from "./client";
import { type FromTab, serve, type ToTab } from "./connection";
import { newId } from "./ids";
import { refresh, refreshAll, refreshAllBut } from "./queries";
import type { Events, Method } from "./types";

const FOLLOW_RETRY_MS = 1000;
/** The largest reads, which notices alone keep current. */
const ROSTER_READS: Method[] = ["list", "channels", "rosterGet"];

/** A Channel to stream, and the revision to replay from each time the connection is made. */
interface Followed {
  channelId: string;
  after(): number;
  /** Called each time that its events begin to come. Of those before, only messages are replayed. */
  joined(): void;
}

export const offline = createStore(false);

const tab = newId();
const listeners = new EventTarget();
const events = new Set<string>();
let canShare = "SharedWorker" in globalThis;
let port: MessagePort | undefined;
/** Of the connection, while it is open. */
let name: string | undefined;
let followed: Followed | undefined;
/** Calls go one at a time, so that the Host is left with the latest. */
let following = Promise.resolve();

const post = (message: FromTab) => port?.postMessage(message);
const dispatch = (event: string, detail: unknown = null) => listeners.dispatchEvent(new CustomEvent(event, { detail }));

/** Listens across reconnects. `open` fires on each new connection, ahead of its events. */
export function on<Name extends keyof Events | "open">(
  event: Name,
  handle: (payload: Name extends keyof Events ? Events[Name] : null) => void,
): () => void {
  const listener = (heard: Event) => handle((heard as CustomEvent).detail);
  listeners.addEventListener(event, listener);
  if (event !== "open") {
    events.add(event);
    post({ type: "listen", event });
  }
  return () => listeners.removeEventListener(event, listener);
}

function receive({ data: message }: MessageEvent<ToTab>): void {
  if (message.type === "event") {
    const detail = JSON.parse(message.data);
    remember(detail.sentences);
    dispatch(message.event, detail);
  } else if (message.type === "lost") {
    name = undefined;
    offline.set(message.again);
    // EventSource hides the status. This call finds a lost sign-in, or a Host that came back in recovery mode.
    void refresh("hostStatus");
  } else if (message.name !== name) {
    name = message.name;
    offline.set(false);
    // Change notices are not replayed, so anything may have changed since the last connection.
    void refreshAll();
    dispatch("open");
    if (followed) sendFollowed();
  }
}

function sendFollowed(): void {
  following = following.then(async () => {
    const channel = followed;
    if (!name || !channel) return;
    try {
      await call("streamFollow", { name, follower: tab, channelId: channel.channelId, after: channel.after() });
      if (channel === followed) channel.joined();
    } catch (error) {
      // A refusal means that the Channel is gone, or the connection, whose successor is told anew.
      if (error instanceof Unreachable) setTimeout(sendFollowed, FOLLOW_RETRY_MS);
    }
  });
}

function openPort(): MessagePort {
  if (!canShare) {
    const { port1, port2 } = new MessageChannel();
    serve(port2);
    return port1;
  }
  const worker = new SharedWorker(new URL("./connection.worker.ts", import.meta.url), { type: "module" });
  worker.onerror = () => {
    canShare = false;
    if (port === worker.port) reconnect();
  };
  return worker.port;
}

/** Joins the connection, which is made now if it is down. This also replaces a worker that the browser has ended. */
export function reconnect(): void {
  port = openPort();
  port.onmessage = receive;
  post({ type: "join", tab, address: address("stream", { scope: "activity" }), events: [...events] });
}

function leave(): void {
  if (name) call("streamFollow", { name, follower: tab }, { keepalive: true }).catch(() => {});
  post({ type: "leave", tab });
  port?.close();
  port = name = undefined;
}

/** Keeps the connection up until the returned function is called. */
export function runStream(): () => void {
  // Where each tab needs a connection of its own, only those in view hold one.
  const adjust = () => (canShare || pageVisible.get() ? reconnect() : leave());
  const stop = pageVisible.subscribe(() => (pageVisible.get() || !canShare) && adjust());
  adjust();
  addEventListener("pagehide", leave);
  return () => {
    stop();
    removeEventListener("pagehide", leave);
    leave();
  };
}

export function follow(channel: Followed): () => void {
  followed = channel;
  if (name) void refreshAllBut(ROSTER_READS);
  sendFollowed();
  // The Host is not told, as the next Channel is about to replace it anyway.
  return () => {
    if (followed === channel) followed = undefined;
  };
}

on("roster/changed", () => Promise.all([refresh("list"), refresh("channels")]));
