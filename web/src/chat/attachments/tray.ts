import { call, Unreachable } from "../../core/api/client";
import { newId } from "../../core/api/ids";
import { createSavedStore, createStore, type Store } from "../../core/ui/store";
import { type Attachment, upload } from "./transfer";

const MOST_FILES = 10;
const LIMIT_BYTES = 100 * 1024 * 1024;

export interface Upload {
  id: string;
  file: File;
  progress: number;
  cancel: AbortController;
  failure?: "tooLarge" | "unreadable" | "cutOff" | Error;
}

/** The files of a message being written. They upload one at a time, and so keep their order. */
export class Tray {
  /** On the Host, and so kept through a reload. */
  readonly ready: Store<Attachment[]>;
  readonly uploads = createStore<Upload[]>([]);
  /** How many of the files last offered did not fit. */
  readonly leftOut = createStore(0);
  /** The Host serves a file only once a message carries it, so until then its preview comes from here. */
  readonly sources = new WeakMap<Attachment, File>();
  private line = Promise.resolve();

  constructor(channelId: string) {
    this.ready = createSavedStore<Attachment[]>(`attached.${channelId}`, [], { everyTab: true });
  }

  add(files: File[]): void {
    const room = Math.max(0, MOST_FILES - this.ready.get().length - this.uploads.get().length);
    this.leftOut.set(Math.max(0, files.length - room));
    for (const file of files.slice(0, room)) {
      const added: Upload = { id: newId(), file, progress: 0, cancel: new AbortController() };
      if (file.size > LIMIT_BYTES) added.failure = "tooLarge";
      this.uploads.set([...this.uploads.get(), added]);
      if (!added.failure) this.start(added);
    }
  }

  start(waiting: Upload): void {
    this.update(waiting.id, { progress: 0, failure: undefined });
    this.line = this.line.then(() => this.transfer(waiting));
  }

  cancel({ id, cancel }: Upload): void {
    cancel.abort();
    this.uploads.set(this.uploads.get().filter((each) => each.id !== id));
    this.leftOut.set(0);
  }

  remove(attachment: Attachment): void {
    this.ready.set(this.ready.get().filter((each) => each !== attachment));
    this.leftOut.set(0);
    // If this fails, the file only takes up room on the Host.
    call("attachmentDiscard", { fileId: attachment.fileId }).catch(() => {});
  }

  take(): Attachment[] {
    const taken = this.ready.get();
    this.ready.set([]);
    this.leftOut.set(0);
    return taken;
  }

  private async transfer(waiting: Upload): Promise<void> {
    const { id, file, cancel } = waiting;
    if (!(await isReadable(file))) return this.update(id, { failure: "unreadable" });
    try {
      const attachment = await upload(file, id, (progress) => this.update(id, { progress }), cancel.signal);
      this.sources.set(attachment, file);
      this.ready.set([...this.ready.get(), attachment]);
      this.uploads.set(this.uploads.get().filter((each) => each.id !== id));
    } catch (error) {
      this.update(id, { failure: error instanceof Unreachable ? "cutOff" : (error as Error) });
    }
  }

  private update(id: string, change: Partial<Upload>): void {
    this.uploads.set(this.uploads.get().map((each) => (each.id === id ? { ...each, ...change } : each)));
  }
}

/** A dropped folder arrives as a file that cannot be read. */
async function isReadable(file: File): Promise<boolean> {
  const reader = file.stream().getReader();
  try {
    await reader.read();
    await reader.cancel();
    return true;
  } catch {
    return false;
  }
}
