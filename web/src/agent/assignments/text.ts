import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    limit: "Assignments at once",
    limitHint:
      "From 1 to 32, for all Bots together. One more is refused, not queued. Lowering the limit stops nothing that is running.",
    save: "Save",
    inUse: (used: number, limit: number) => `${used} of ${limit} in use now.`,
  },
  {
    limit: "同时进行的任务数",
    limitHint: "1 到 32，所有 Bot 共用。超出的任务会被拒绝，不会排队。调低上限不会停止正在进行的任务。",
    save: "保存",
    inUse: (used, limit) => `当前占用 ${used} / ${limit}。`,
  },
);
