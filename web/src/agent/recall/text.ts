import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    title: "Search messages",
    placeholder: "A few words",
    results: "Results",
    scope: "Searches every conversation, newest first.",
    nothing: "No message has all of those words.",
    keys: "↑ ↓ to choose, Enter to jump to the message.",
  },
  {
    title: "搜索消息",
    placeholder: "输入关键词",
    results: "搜索结果",
    scope: "搜索所有对话，最新的排在前面。",
    nothing: "没有同时包含这些词的消息。",
    keys: "↑ ↓ 选择，回车跳转到消息。",
  },
);
