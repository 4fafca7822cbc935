/** The one SSE connection that all tabs share. A browser allows only six to a host, and each would be held for good. */
import { newId } from "./ids";

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 5000;
/** Comes first on a connection, and each is whole, so a tab that joins later needs only the latest. */
const SNAPSHOT = "activity/snapshot";

export type FromTab =
  | { type: "join"; tab: string; address: string; events: string[] }
  | { type: "listen"; event: string }
  | { type: "leave"; tab: string };

export type ToTab =
  { type: "open"; name: string } | { type: "lost"; again: boolean } | { type: "event"; event: string; data: string };

const tabs = new Map<string, MessagePort>();
const events = new Set<string>();
let address = "";
let source: EventSource | undefined;
/** What a tab that joins is told of the open connection. */
let greeting: { open: ToTab; snapshot?: ToTab } | undefined;
let failures = 0;
let timer: ReturnType<typeof setTimeout> | undefined;

export function serve(port: MessagePort): void {
  port.onmessage = ({ data }: MessageEvent<FromTab>) => {
    if (data.type === "listen") listen(data.event);
    else if (data.type === "join") join(port, data);
    else if (tabs.get(data.tab) === port) leave(data.tab);
  };
}

function leave(tab: string): void {
  tabs.delete(tab);
  if (tabs.size === 0) close();
}

function join(port: MessagePort, joining: Extract<FromTab, { type: "join" }>): void {
  tabs.set(joining.tab, port);
  // The newest tab has the newest sign-in.
  address = joining.address;
  for (const event of joining.events) listen(event);
  if (greeting) for (const message of Object.values(greeting)) port.postMessage(message);
  else connect();
}

function listen(event: string): void {
  events.add(event);
  source?.addEventListener(event, forward);
}

function forward({ type: event, data }: MessageEvent<string>): void {
  const message: ToTab = { type: "event", event, data };
  if (greeting && event === SNAPSHOT) greeting.snapshot = message;
  tell(message);
}

function tell(message: ToTab): void {
  for (const port of tabs.values()) port.postMessage(message);
}

function connect(): void {
  close();
  const name = newId();
  source = new EventSource(`${address}&name=${name}`);
  for (const event of events) source.addEventListener(event, forward);
  source.onopen = () => {
    failures = 0;
    greeting = { open: { type: "open", name } };
    tell(greeting.open);
  };
  // EventSource's own retry gives up for good on an error status, such as a proxy's 502 during a restart.
  source.onerror = () => {
    close();
    tell({ type: "lost", again: failures > 0 });
    timer = setTimeout(connect, Math.min(FIRST_RETRY_MS * 2 ** failures++, LONGEST_RETRY_MS));
  };
}

function close(): void {
  source?.close();
  clearTimeout(timer);
  greeting = undefined;
}
