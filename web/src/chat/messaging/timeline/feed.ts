import type { Target } from "../../../app/layout/route";
import { call } from "../../../core/api/client";
import { follow, on } from "../../../core/api/stream";
import type { Draft, Events, Message } from "../../../core/api/types";
import { createStore } from "../../../core/ui/store";
import {
  type Edge,
  extend,
  fromPage,
  hasNewer,
  type Loaded,
  type MessageWindow,
  nextRequest,
  type PageRequest,
  receive,
  replaced,
  requestsFor,
  withReceipts,
} from "./window";

export interface FeedState {
  window?: MessageWindow;
  drafts: Draft[];
  /** The first message that was unread when the Channel was opened. */
  firstUnread?: string;
  /** Where the view should go, a message or else the end. Each jump is a new object. */
  target: Partial<Target>;
  /** The latest live message from someone else, for screen readers. */
  arrived?: Message;
  loading: boolean;
  failure?: { error: Error; retry(): void };
}

/** One open Channel: loads its pages, and keeps them current from the stream. */
export class Feed {
  readonly state = createStore<FeedState>({ drafts: [], target: {}, loading: false });
  /** Whether the reader is at the end, as the view last reported. */
  following = true;
  private readRevision = 0;
  private request = 0;

  constructor(readonly channelId: string) {}

  /** Runs until the returned function is called. */
  start(): () => void {
    const endDraft = ({ draftId }: Events["channel/draft-settled"]) =>
      this.update({ drafts: this.state.get().drafts.filter((draft) => draft.draftId !== draftId) });
    let unfollow: (() => void) | undefined;
    const stops = [
      on("channel/message", ({ channelId, message }) => channelId === this.channelId && this.receive(message)),
      on("channel/draft", (draft) => draft.channelId === this.channelId && this.showDraft(draft)),
      on("channel/draft-settled", endDraft),
      on("channel/draft-abandoned", endDraft),
      on("channel/receipts", ({ channelId, receipts }) => channelId === this.channelId && this.noteReceipts(receipts)),
      on("channel/rewritten", ({ channelId }) => channelId === this.channelId && this.reread()),
      on("open", () => {
        this.update({ drafts: [] });
        this.state.get().failure?.retry();
      }),
      // The stream replays from the first page's revision, so it cannot start before that page is here.
      this.state.subscribe(() => {
        if (!this.state.get().window) return;
        unfollow ??= follow({
          channelId: this.channelId,
          after: () => this.state.get().window?.head ?? 0,
          joined: () => {
            const { entries = [] } = this.state.get().window ?? {};
            if (entries.some(({ receipts }) => receipts?.some(({ state }) => state !== "handled"))) void this.reread();
          },
        });
      }),
    ];
    void this.open();
    return () => {
      this.request++;
      unfollow?.();
      for (const stop of stops) stop();
    };
  }

  loadMore(edge: Edge): void {
    const { window, loading, failure } = this.state.get();
    if (!window || loading || failure) return;
    void this.load(
      () => this.page(nextRequest(window, edge)),
      (loaded) => ({ window: extend(this.state.get().window ?? window, loaded, edge) }),
    );
  }

  /** Goes to a message, or to the end. */
  jump(messageId?: string, words?: string[]): void {
    const { window } = this.state.get();
    if (!window) return;
    const target = { messageId, words };
    // The oldest message held is not always drawn; see `toRows`.
    const held = messageId ? window.entries.findIndex(({ id }) => id === messageId) > 0 : !hasNewer(window);
    if (held) {
      this.request++;
      this.update({ target, loading: false, failure: undefined });
      return;
    }
    void this.load(
      () => this.page(messageId ? { direction: "around", around: messageId } : { direction: "latest" }),
      (loaded) => ({ target, window: fromPage(loaded, this.state.get().window?.head) }),
    );
  }

  markRead(message: Message): void {
    const before = this.readRevision;
    if (message.revision <= before) return;
    this.readRevision = message.revision;
    call("channelMarkRead", { channelId: this.channelId, messageId: message.id }).catch(() => {
      this.readRevision = before;
    });
  }

  private open(): Promise<void> {
    return this.load(
      () => Promise.all([this.page({}), call("channelReadPosition", { channelId: this.channelId })]),
      ([loaded, { position }]) => {
        this.readRevision = position?.revision ?? 0;
        const unread = loaded.page.entries.find(
          ({ revision, author, notice }) => revision > this.readRevision && author.kind !== "human" && !notice,
        );
        return { window: fromPage(loaded), firstUnread: unread?.id };
      },
    );
  }

  private page(request: PageRequest): Promise<Loaded> {
    return call("channelTimeline", { channelId: this.channelId, ...request });
  }

  /** The latest request wins, and a failed one leaves the window as it was. */
  private async load<T>(read: () => Promise<T>, apply: (answer: T) => Partial<FeedState>): Promise<void> {
    const request = ++this.request;
    this.update({ loading: true, failure: undefined });
    try {
      const answer = await read();
      if (request === this.request) this.update({ ...apply(answer), loading: false });
    } catch (error) {
      const failure = { error: error as Error, retry: () => this.load(read, apply) };
      if (request === this.request) this.update({ failure, loading: false });
    }
  }

  private receive(message: Message): void {
    const { window, arrived, drafts } = this.state.get();
    if (!window) return;
    const { author } = message;
    this.update({
      window: receive(window, message, this.following),
      // Another tab's replay repeats messages that this one has had.
      arrived: author.kind === "human" || message.revision <= window.head ? arrived : message,
      // The draft's own end comes as a separate event, and until then the text would show twice.
      drafts: drafts.filter(
        (draft) => !(author.kind === "bot" && author.slug === draft.botSlug && message.body.startsWith(draft.body)),
      ),
    });
  }

  /** Reads the messages that are held again, in place, for changes that the stream does not replay. */
  private async reread(): Promise<void> {
    const meanwhile: Events["channel/receipts"]["receipts"] = [];
    const stop = on(
      "channel/receipts",
      ({ channelId, receipts }) => channelId === this.channelId && meanwhile.push(...receipts),
    );
    const requests = requestsFor(this.state.get().window?.entries ?? []);
    try {
      const pages = await Promise.all(requests.map((request) => this.page(request)));
      const { window } = this.state.get();
      if (window) this.update({ window: withReceipts(replaced(window, pages), meanwhile) });
    } catch (error) {
      const retry = () => {
        this.update({ failure: undefined });
        void this.reread();
      };
      this.update({ failure: { error: error as Error, retry } });
    } finally {
      stop();
    }
  }

  private noteReceipts(changes: Events["channel/receipts"]["receipts"]): void {
    const { window } = this.state.get();
    if (window) this.update({ window: withReceipts(window, changes) });
  }

  private showDraft(draft: Draft): void {
    const { drafts } = this.state.get();
    const index = drafts.findIndex(({ draftId }) => draftId === draft.draftId);
    this.update({ drafts: index < 0 ? [...drafts, draft] : drafts.with(index, draft) });
  }

  private update(change: Partial<FeedState>): void {
    this.state.set({ ...this.state.get(), ...change });
  }
}
