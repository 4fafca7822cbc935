/** Routes live in the address's fragment, so the Host serves one page. */
import { watch } from "../../core/ui/browser";

export const BOT_SETTINGS_TABS = ["general", "access", "tools", "connections"] as const;
export type BotSettingsTab = (typeof BOT_SETTINGS_TABS)[number];

/** A message to go to, and the words to mark in it. Each visit is a new object. */
export interface Target {
  messageId: string;
  words?: string[];
}

export interface Route {
  /** The Bot whose DM is open. */
  slug?: string;
  /** A Session of that Bot, shown in place of the conversation. */
  sessionId?: string;
  /** A tab of that Bot's settings, shown in place of the conversation. */
  settings?: BotSettingsTab;
  /** The open Channel, when the address names it by its id. */
  channelId?: string;
  target?: Target;
  /** The name of a feature's page. */
  page?: string;
  query: URLSearchParams;
}

function address(path: string, query?: Record<string, string>): string {
  return query ? `#/${path}?${new URLSearchParams(query)}` : `#/${path}`;
}

export const dmAddress = (slug: string) => address(`dm/${slug}`);
export const sessionAddress = (slug: string, session: string) => address(`dm/${slug}`, { session });
export const botSettingsAddress = (slug: string, settings: BotSettingsTab = "general") =>
  address(`dm/${slug}`, { settings });
export const messageAddress = (slug: string, message: string) => address(`dm/${slug}`, { message });
/** Any Channel: a Group, a Bot's DM, or a DM between two Bots. */
export const channelAddress = (channelId: string, message?: string) =>
  address(`channel/${channelId}`, message ? { message } : undefined);
export const pageAddress = address;

function read(): Route {
  const [, name, id, rest] = /^#\/([^/?]+)(?:\/([^/?]+))?(\?.*)?/.exec(location.hash) ?? [];
  const query = new URLSearchParams(rest);
  const messageId = query.get("message");
  const target = messageId ? { messageId, words: query.get("words")?.split(" ") } : undefined;
  const settings = BOT_SETTINGS_TABS.find((tab) => tab === query.get("settings"));
  if (name === "dm") return { slug: id, sessionId: query.get("session") || undefined, settings, target, query };
  if (name === "channel") return { channelId: id, target, query };
  return { page: name, query };
}

let holder: ((leave: () => void) => void) | undefined;

/** Keeps the page through Back and Forward until it is released. `ask` is given the way to go after all. */
export function holdRoute(ask: (leave: () => void) => void): () => void {
  holder = ask;
  return () => {
    holder = undefined;
  };
}

// Ahead of the listener below. A browser does not let Back be cancelled, so the address is put back.
addEventListener("hashchange", (event) => {
  if (!holder) return;
  event.stopImmediatePropagation();
  history.pushState(null, "", event.oldURL);
  holder(() => {
    holder = undefined;
    history.back();
  });
});

export const route = watch(window, "hashchange", read);

// A link to the address that is already open fires no `hashchange`, but the reader may have scrolled away since.
document.addEventListener("click", ({ target, defaultPrevented }) => {
  if (!defaultPrevented && target instanceof Element && target.closest("a")?.href === location.href) route.set(read());
});

/** Opens any Channel at a message. */
export function jumpToMessage(channelId: string, message: string, words: string[]): void {
  const wanted = address(`channel/${channelId}`, { message, words: words.join(" ") });
  if (wanted === location.hash) route.set(read());
  else location.assign(wanted);
}
