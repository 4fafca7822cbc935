/** What an item says of itself. The service worker uses it too, so it imports nothing that needs a page. */
import type { Schemas } from "../../core/api/types";

type Kind = Schemas["AttentionItem"]["kind"];
type Title = (kind: Kind, name: string, group: string | undefined, past: boolean) => string;

const ASKS: Record<Kind, [now: string, then: string]> = {
  approval: ["asks for approval", "asked for approval"],
  question: ["has a question", "had a question"],
  "grant-request": ["asks for a folder", "asked for a folder"],
  "secret-request": ["asks for a secret", "asked for a secret"],
  "join-request": ["asks to join", "asked to join"],
  waiting: ["has an Assignment waiting for you", "had an Assignment waiting for you"],
  blocked: ["has a blocked Assignment", "had a blocked Assignment"],
  repair: ["needs your help", "needed your help"],
  mention: ["mentioned you", ""],
  reply: ["replied to you", ""],
  unread: ["", ""],
};

const ASKS_ZH: Record<Kind, string> = {
  approval: "请求批准",
  question: "提了一个问题",
  "grant-request": "申请文件夹",
  "secret-request": "申请密钥",
  "join-request": "申请加入",
  waiting: "有任务等你答复",
  blocked: "有任务受阻",
  repair: "需要你处理",
  mention: "提到了你",
  reply: "回复了你",
  unread: "",
};

export const titles: { en: Title; "zh-CN": Title } = {
  en: (kind, name, group, past) =>
    [name, ASKS[kind][past ? 1 : 0], group && kind !== "join-request" && "in", group].filter(Boolean).join(" "),
  "zh-CN": (kind, name, group) =>
    (kind === "join-request" || !group ? [name, ASKS_ZH[kind], group] : [name, "在", group, ASKS_ZH[kind]])
      .filter(Boolean)
      .join(" "),
};
