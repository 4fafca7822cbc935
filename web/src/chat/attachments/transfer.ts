import { address, Refused, signedOut, Unreachable } from "../../core/api/client";
import type { Args, Schemas } from "../../core/api/types";

export type Attachment = Schemas["Attachment"];
export type FileTarget = Args<"fileTarget">["target"];

export function downloadAddress(channelId: string, messageId: string, fileId: string): string {
  return address("attachment", { channelId, messageId, fileId });
}

/** The picture as the Host converts it, for a format or size that a browser cannot take. */
export function previewAddress(channelId: string, messageId: string, fileId: string): string {
  return address("attachment/preview", { channelId, messageId, fileId });
}

export function memoryFileAddress(slug: string, path: string): string {
  return address("memory/file", { slug, path });
}

/** Through XMLHttpRequest, because `fetch` tells nothing of an upload's progress. */
export function upload(
  file: File,
  uploadId: string,
  onProgress: (fraction: number) => void,
  signal: AbortSignal,
): Promise<Attachment> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address("attachment/upload", { name: file.name, uploadId }));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onloadend = () => {
      const { response: answer, status, statusText } = request;
      if (status) signedOut.set(status === 401);
      if (answer?.ok) resolve(answer.value.attachment);
      else if (answer?.error) reject(Refused.from(answer.error));
      else if (status >= 400 && status < 502) reject(new Refused("http", `HTTP ${status} ${statusText}`));
      else reject(new Unreachable());
    };
    signal.addEventListener("abort", () => request.abort());
    request.send(file);
    if (signal.aborted) request.abort();
  });
}
