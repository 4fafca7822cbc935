import { address, Refused, signedOut, Unreachable } from "../../core/api/client";
import type { Bot, Value } from "../../core/api/types";

export type Preview = Value<"sharePreview">;
export type SharedFile = Preview["files"][number];
export type Skipped = Preview["skipped"][number];

export interface Imported {
  bot: Bot;
  files: number;
  schedules: number;
  skipped: Skipped[];
}

interface Choice {
  slug: string;
  paths: string[];
  history: boolean;
  schedules: boolean;
  allowSecrets: boolean;
}

export const MAX_BYTES = 100 * 2 ** 20;

export async function exportZip(choice: Choice, fileName: string): Promise<void> {
  const response = await post("export", JSON.stringify(choice));
  const url = URL.createObjectURL(await response.blob().catch(unreachable));
  save(url, fileName);
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}

export async function importZip(file: File, name: string): Promise<Imported> {
  const response = await post("import", file, { name, fileName: file.name });
  return (await response.json().catch(unreachable)).value;
}

/** The browser streams it to disk, however long it is. */
export function exportChannel(channelId: string, format: string): void {
  save(address("share/channel", { channelId, format }), "");
}

async function post(path: string, body: BodyInit, query = {}): Promise<Response> {
  const response = await fetch(address(`share/${path}`, query), { method: "POST", body }).catch(unreachable);
  signedOut.set(response.status === 401);
  if (response.ok) return response;
  const answer = await response.json().catch(() => undefined);
  throw answer?.error ? Refused.from(answer.error) : new Refused("http", `HTTP ${response.status}`);
}

function save(href: string, download: string): void {
  Object.assign(document.createElement("a"), { href, download }).click();
}

function unreachable(): never {
  throw new Unreachable();
}
