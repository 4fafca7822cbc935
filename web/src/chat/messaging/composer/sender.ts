import { call, Refused } from "../../../core/api/client";
import { newId } from "../../../core/api/ids";
import type { Message } from "../../../core/api/types";
import { createSavedStore, createStore, type Store } from "../../../core/ui/store";
import { Tray } from "../../attachments/tray";
import { excerpt } from "../excerpt";
import { afterEdit, type Mention, shifted } from "../mentions/spans";
import { type Target, withTyped } from "../mentions/typed";
import type { Echo } from "../timeline/rows";

const BODY_LIMIT_BYTES = 1024 * 1024;
const SEND_TIMEOUT_MS = 30_000;

export interface Unsent {
  body: string;
  mentions?: Mention[];
  reply?: Pick<Message, "id" | "author" | "body">;
}

export function isTooLong(body: string): boolean {
  // No UTF-16 unit takes over three bytes, so ordinary messages are never encoded.
  return body.length * 3 > BODY_LIMIT_BYTES && new Blob([body]).size > BODY_LIMIT_BYTES;
}

/**
 * The Human's side of one Channel: the message being written, and those on their way, which go out in order.
 * A send that fails keeps its id and content, because the Host may have it after all. Every tab shows the same.
 */
export class Sender {
  readonly unsent: Store<Unsent>;
  readonly tray: Tray;
  /** Messages shown ahead of the Host's confirmation. */
  readonly echoes = createStore<Echo[]>([]);
  readonly error = createStore<Error | undefined>(undefined);
  /** Why the last message came back to the composer unsent. */
  readonly returned = createStore<Error | undefined>(undefined);
  /** Whether the message being written goes out when its files have uploaded. */
  readonly awaitsUploads = createStore(false);
  /** What the Host is not known to have. Any tab may send these, always from the first; their ids prevent repeats. */
  private readonly outbox: Store<Echo[]>;
  /** What the Host has, and the timeline does not yet. */
  private accepted: Echo[] = [];
  private committed: Message[] = [];
  private draining = false;

  constructor(readonly channelId: string) {
    this.unsent = createSavedStore<Unsent>(`unsent.${channelId}`, { body: "" }, { everyTab: true });
    this.tray = new Tray(channelId);
    this.outbox = createSavedStore<Echo[]>(`sending.${channelId}`, [], { everyTab: true });
    this.outbox.subscribe(() => this.confirm(this.committed));
    // Nobody knows what became of those that were on their way when the page was left.
    this.mark(true);
    addEventListener("pagehide", () => this.draining && this.mark(true));
  }

  /** `caret` is where the edit left it. */
  type(body: string, caret: number): void {
    const { body: before, mentions = [], reply } = this.unsent.get();
    this.unsent.set({ body, mentions: afterEdit(mentions, before, body, caret), reply });
  }

  mention(added: Mention): void {
    const { mentions = [], ...rest } = this.unsent.get();
    this.unsent.set({ ...rest, mentions: [...mentions, added].sort((a, b) => a.start - b.start) });
  }

  replyTo(message?: Unsent["reply"] & Pick<Message, "attachments">): void {
    const reply = message && { id: message.id, author: message.author, body: excerpt(message) };
    this.unsent.set({ ...this.unsent.get(), reply });
  }

  /** Calls `send` once every file is on the Host. An edit, or a file that fails or is removed, calls it off. */
  whenUploaded(send: () => void): void {
    const { uploads, ready } = this.tray;
    if (uploads.get().length === 0) send();
    else if (!this.awaitsUploads.get()) {
      const expected = ready.get().length + uploads.get().length;
      const stop = () => {
        for (const unsubscribe of watching) unsubscribe();
        this.awaitsUploads.set(false);
      };
      const check = () => {
        const left = uploads.get();
        if (left.length > 0 && !left.some(({ failure }) => failure)) return;
        stop();
        if (left.length === 0 && ready.get().length >= expected) send();
      };
      const watching = [this.unsent.subscribe(stop), uploads.subscribe(check)];
      this.awaitsUploads.set(true);
    }
  }

  /** `allBots` is how many Bots the Human was told that `@All Bots` reaches. A typed name may mean one of `targets`. */
  send(allBots: number, targets: Target[]): void {
    const { body: typed, mentions: picked = [], reply } = this.unsent.get();
    const { body, mentions } = withTyped(typed, picked, targets);
    const echo: Echo = {
      id: newId(),
      at: new Date().toISOString(),
      author: { kind: "human" },
      body,
      mentions: mentions.map((mention) => (mention.allBots == null ? mention : { ...mention, allBots })),
      replyTo: reply?.id,
      replyToPreview: reply,
      attachments: this.tray.take(),
    };
    this.unsent.set({ body: "" });
    this.returned.set(undefined);
    this.outbox.set([...this.outbox.get(), echo]);
    this.retry();
  }

  retry(): void {
    this.mark(false);
    if (!this.draining) void this.drain();
  }

  /** Gives a failed message up, and puts its text and files in the composer, ahead of what is there. */
  edit({ id, body, mentions = [], replyTo, replyToPreview, attachments = [] }: Echo): void {
    const typed = this.unsent.get();
    const reply = replyTo && replyToPreview ? { ...replyToPreview, id: replyTo } : typed.reply;
    const joined = [body, typed.body].filter(Boolean).join("\n");
    const later = (typed.mentions ?? []).map((mention) => shifted(mention, joined.length - typed.body.length));
    this.unsent.set({ body: joined, mentions: [...mentions, ...later], reply });
    this.tray.ready.set([...attachments, ...this.tray.ready.get()]);
    this.forget((echo) => echo.id === id);
  }

  /** Forgets whatever the Host turns out to have, a send that seemed to fail included. */
  confirm(committed: Message[]): void {
    this.committed = committed;
    const latest = committed.at(-1)?.revision ?? 0;
    this.accepted = this.accepted.filter(({ revision = 0 }) => revision > latest);
    // What another tab is sending is left to that tab. If both saved the list at once, one change would be lost.
    this.forget(({ id, failed }) => (failed || this.draining) && committed.some((message) => message.id === id));
    const waiting = this.outbox.get().filter(({ id }) => !this.accepted.some((echo) => echo.id === id));
    this.echoes.set([...this.accepted, ...waiting]);
  }

  private async drain(): Promise<void> {
    this.draining = true;
    for (let next = this.outbox.get()[0]; next; next = this.outbox.get()[0]) {
      const { id, body, mentions, replyTo, attachments } = next;
      try {
        const args = { channelId: this.channelId, body, mentions, messageId: id, replyTo, attachments };
        const { message } = await call("channelSend", args, { signal: AbortSignal.timeout(SEND_TIMEOUT_MS) });
        this.accepted = [...this.accepted.filter((echo) => echo.id !== id), { ...next, revision: message.revision }];
        this.forget((echo) => echo.id === id);
        this.confirm(this.committed);
      } catch (error) {
        // With its echo gone, the stream has shown that only the answer was lost.
        if (!this.outbox.get().some((echo) => echo.id === id)) continue;
        // Retrying cannot help, as the count that was agreed to is part of the message.
        if (error instanceof Refused && error.code === "all-bot-preview-changed") {
          this.edit(next);
          this.returned.set(error);
        }
        // Those behind the failed message wait with it, so that they do not overtake it.
        this.error.set(error as Error);
        this.mark(true);
        break;
      }
    }
    this.draining = false;
  }

  private mark(failed: boolean): void {
    if (this.outbox.get().length > 0) this.outbox.set(this.outbox.get().map((echo) => ({ ...echo, failed })));
  }

  private forget(isOver: (echo: Echo) => boolean): void {
    if (this.outbox.get().some(isOver)) this.outbox.set(this.outbox.get().filter((echo) => !isOver(echo)));
  }
}

const senders = new Map<string, Sender>();

/** A Sender outlives its view, so sends and uploads go on after the person has moved to another conversation. */
export function senderFor(channelId: string): Sender {
  const sender = senders.get(channelId) ?? new Sender(channelId);
  senders.set(channelId, sender);
  return sender;
}
