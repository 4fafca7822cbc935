import type { Draft, Message } from "../../../core/api/types";
import { dateOf } from "../../../core/i18n/zone";
import { hasNewer, hasOlder, type MessageWindow } from "./window";

const GROUP_MS = 5 * 60_000;

/** What a row needs of a message. One that the Host has not confirmed has no revision yet. */
export type Shown = Omit<Message, "revision">;

/** A message of the Human's that the timeline does not hold yet. It has a revision once the Host has answered. */
export type Echo = Shown & { failed?: boolean; revision?: number };

export interface MessageRowData {
  key: string;
  kind: "message";
  message: Shown;
  status: "committed" | "sent" | "sending" | "failed" | "draft";
  startsDay: boolean;
  /** False when it continues its author's previous message, and so shows no name or avatar. */
  startsGroup: boolean;
}

export type Row = MessageRowData | { key: string; kind: "beginning" | "end" };

const sameAuthor = (a: Shown, b: Shown) => JSON.stringify(a.author) === JSON.stringify(b.author);

export function toRows(window: MessageWindow, sending: Echo[], drafts: Draft[], now: string): Row[] {
  const rows: Row[] = [];
  let previous: Shown | undefined;

  function add(message: Shown, status: MessageRowData["status"]) {
    const startsDay = !previous || dateOf(previous.at) !== dateOf(message.at);
    const continues =
      previous && sameAuthor(previous, message) && Date.parse(message.at) - Date.parse(previous.at) < GROUP_MS;
    const startsGroup = startsDay || !continues || Boolean(message.replyTo || message.card || previous?.notice);
    rows.push({
      key: `${status === "draft" ? "draft" : "message"}:${message.id}`,
      kind: "message",
      message,
      status,
      startsDay,
      startsGroup,
    });
    previous = message;
  }

  // A row's height depends on the message before it. While that one is unknown the row is left out,
  // so that loading an older page changes no row already drawn.
  if (hasOlder(window)) previous = window.entries[0];
  else rows.push({ key: "beginning", kind: "beginning" });
  for (const message of window.entries.slice(previous ? 1 : 0)) add(message, "committed");
  if (hasNewer(window)) return rows;

  for (const message of sending) {
    if (!window.entries.some(({ id }) => id === message.id))
      add(message, message.revision ? "sent" : message.failed ? "failed" : "sending");
  }
  for (const { draftId, botSlug, body } of drafts) {
    add({ id: draftId, at: now, author: { kind: "bot", slug: botSlug }, body }, "draft");
  }
  rows.push({ key: "end", kind: "end" });
  return rows;
}
