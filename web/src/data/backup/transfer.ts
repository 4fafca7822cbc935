import { address, Refused, Unreachable } from "../../core/api/client";

/** Through XMLHttpRequest, because `fetch` tells nothing of an upload's progress. */
export function startRestore(file: File, home: string, onProgress: (fraction: number) => void): Promise<void> {
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", address("backup/file", { home }));
    request.setRequestHeader("Content-Type", "application/octet-stream");
    request.responseType = "json";
    request.upload.onprogress = ({ loaded, total }) => onProgress(total ? loaded / total : 0);
    request.onloadend = () => {
      const { response: answer, status, statusText } = request;
      if (answer?.ok) resolve();
      else if (answer?.error) reject(Refused.from(answer.error));
      else reject(status ? new Refused("http", `HTTP ${status} ${statusText}`) : new Unreachable());
    };
    request.send(file);
  });
}
