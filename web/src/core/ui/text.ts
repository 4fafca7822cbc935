import { defineText } from "../i18n/language";

export const text = defineText(
  {
    close: "Close",
    cancel: "Cancel",
    copied: "Copied",
    loading: "Loading…",
    tryAgain: "Try again",
    unreachable: "The Host could not be reached.",
    untranslated: (english: string) => english,
    thisField: "This",
    invisible: "Characters that would not show",
    overflows: (lines: number) => `${lines === 1 ? "One long line" : `${lines} lines`}. Scroll to read it all.`,
    showMore: "Show more",
  },
  {
    close: "关闭",
    cancel: "取消",
    copied: "已复制",
    loading: "加载中…",
    tryAgain: "重试",
    unreachable: "无法连接到 Host。",
    untranslated: (english) => `操作未能完成：${english}`,
    thisField: "此项",
    invisible: "原本不可见的字符",
    overflows: (lines) => `共 ${lines} 行，请滚动查看全部。`,
    showMore: "显示更多",
  },
);
