/** What the pages share with the part that is always loaded. */
import { createSavedStore } from "../../core/ui/store";

export const INBOX = { en: "Inbox", "zh-CN": "收件箱" };
export const OVERVIEW = { en: "Overview", "zh-CN": "总览" };

export const notifying = createSavedStore("notifications", false);

/** However often the result is called within `ms`, `work` runs once, at the end of that time. */
export function settling(ms: number, work: () => void): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  return () => {
    if (timer) return;
    timer = setTimeout(() => {
      timer = undefined;
      work();
    }, ms);
  };
}
