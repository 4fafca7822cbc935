import { call, Refused } from "../../../core/api/client";
import type { Message } from "../../../core/api/types";
import { createSavedStore, createStore, type Store } from "../../../core/ui/store";
import { newId } from "../../attachments/ids";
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
 * A send that fails keeps its id and content, because the Host may have it after all.
 */
export class Sender {
  readonly unsent: Store<Unsent>;
  readonly tray: Tray;
  /** Messages shown ahead of the Host's confirmation. */
  readonly echoes: Store<Echo[]>;
  readonly error = createStore<Error | undefined>(undefined);
  /** Why the last message came back to the composer unsent. */
  readonly returned = createStore<Error | undefined>(undefined);
  /** Whether the message being written goes out when its files have uploaded. */
  readonly awaitsUploads = createStore(false);
  private queue: Echo[] = [];
  private latestRevision = 0;

  constructor(readonly channelId: string) {
    this.unsent = createSavedStore<Unsent>(`unsent.${channelId}`, { body: "" });
    this.tray = new Tray(channelId);
    this.echoes = createSavedStore<Echo[]>(`sending.${channelId}`, []);
    // Nobody knows what became of those that were on their way when the page was left.
    this.echoes.set(this.echoes.get().flatMap((echo) => (echo.revision ? [] : { ...echo, failed: true })));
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
    this.echoes.set([...this.echoes.get(), echo]);
    this.enqueue(echo);
  }

  retry(): void {
    for (const echo of this.echoes.get().filter(({ failed }) => failed)) {
      this.update(echo.id, { failed: false });
      this.enqueue(echo);
    }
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
    this.latestRevision = Math.max(this.latestRevision, committed.at(-1)?.revision ?? 0);
    this.forget(({ id, revision = Infinity }) => revision <= this.latestRevision || committed.some((m) => m.id === id));
  }

  private enqueue(echo: Echo): void {
    if (this.queue.push(echo) === 1) void this.drain();
  }

  private async drain(): Promise<void> {
    for (let next = this.queue[0]; next; next = this.queue[0]) {
      const { id, body, mentions, replyTo, attachments } = next;
      try {
        const args = { channelId: this.channelId, body, mentions, messageId: id, replyTo, attachments };
        const { message } = await call("channelSend", args, AbortSignal.timeout(SEND_TIMEOUT_MS));
        this.update(id, { revision: message.revision });
        this.confirm([]);
      } catch (error) {
        // Retrying cannot help, as the count that was agreed to is part of the message.
        if (error instanceof Refused && error.code === "all-bot-preview-changed") {
          this.edit(next);
          this.returned.set(error);
          this.queue.shift();
          return this.fail(error);
        }
        // With its echo gone, the stream has shown that only the answer was lost.
        if (this.echoes.get().some((echo) => echo.id === id)) return this.fail(error as Error);
      }
      this.queue.shift();
    }
  }

  /** Those behind the failed message wait with it, so that they do not overtake it. */
  private fail(error: Error): void {
    this.error.set(error);
    for (const { id } of this.queue.splice(0)) this.update(id, { failed: true });
  }

  private update(id: string, change: Partial<Echo>): void {
    this.echoes.set(this.echoes.get().map((echo) => (echo.id === id ? { ...echo, ...change } : echo)));
  }

  private forget(isOver: (echo: Echo) => boolean): void {
    if (this.echoes.get().some(isOver)) this.echoes.set(this.echoes.get().filter((echo) => !isOver(echo)));
  }
}

const senders = new Map<string, Sender>();

/** A Sender outlives its view, so sends and uploads go on after the person has moved to another conversation. */
export function senderFor(channelId: string): Sender {
  const sender = senders.get(channelId) ?? new Sender(channelId);
  senders.set(channelId, sender);
  return sender;
}
