import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    title: "Search messages",
    placeholder: "A few words",
    results: "Results",
    scope: "Searches messages and the names of their files, newest first.",
    bot: "Bot",
    anyBot: "All Bots",
    since: "From",
    until: "To",
    nothingHere: "No message within these filters has all of those words.",
    nothing: "No message has all of those words.",
    keys: "↑ ↓ to choose, Enter to jump to the message.",
  },
  {
    title: "搜索消息",
    placeholder: "输入关键词",
    results: "搜索结果",
    scope: "搜索消息及其附件的名称，最新的排在前面。",
    bot: "Bot",
    anyBot: "所有 Bot",
    since: "开始日期",
    until: "结束日期",
    nothingHere: "筛选范围内没有同时包含这些词的消息。",
    nothing: "没有同时包含这些词的消息。",
    keys: "↑ ↓ 选择，回车跳转到消息。",
  },
);

export const settingsText = defineText(
  {
    byMeaning: "Search by meaning",
    hint: "Bots find old notes and messages even when the words differ. A small model runs on this machine, and is downloaded once (223 MB). Your text is not sent anywhere.",
    off: "Bots search by words.",
    waiting: "The model is downloaded when a Bot first searches, or after 100 messages.",
    downloading: "Downloading the model",
    indexing: "Reading notes and messages",
    ready: "Ready. New notes and messages are added in the background.",
    start: "Download now",
    retry: "Try again",
  },
  {
    byMeaning: "语义搜索",
    hint: "即使用词不同，Bot 也能找到以前的笔记和消息。一个小模型在本机运行，只需下载一次（223 MB）。你的文字不会发送到别处。",
    off: "Bot 按关键词搜索。",
    waiting: "Bot 第一次搜索时，或消息达到 100 条后，会下载模型。",
    downloading: "正在下载模型",
    indexing: "正在读取笔记和消息",
    ready: "已就绪。新的笔记和消息会在后台加入。",
    start: "立即下载",
    retry: "重试",
  },
);
