import { defineText } from "../../core/i18n/language";

const n = (count: number) => count.toLocaleString("en");

export const text = defineText(
  {
    memory: "Memory",
    open: "Open Memory",
    browse: "Browse files and history",
    hint: (name: string) => `${name} always has these two files in mind, and is told when you edit them.`,
    used: (characters: number, budget: number) => `${n(characters)} / ${n(budget)}`,
    notAllRead: "Part of the Memory is left out of the prompt",
    leftOut: (characters: number, line: number) =>
      `Too long: ${n(characters)} characters, from line ${n(line)} on, are left out of the prompt.`,
    leftOutHeadings: (headings: string[]) => `They include: ${headings.join(", ")}.`,
    unread: "The Bot cannot read this file.",
  },
  {
    memory: "记忆",
    open: "打开记忆",
    browse: "浏览文件和历史",
    hint: (name) => `${name} 始终记得这两个文件；你修改后，它会得到通知。`,
    used: (characters, budget) => `${n(characters)} / ${n(budget)}`,
    notAllRead: "部分记忆未进入提示词",
    leftOut: (characters, line) => `内容过长：从第 ${n(line)} 行起，有 ${n(characters)} 个字符未进入提示词。`,
    leftOutHeadings: (headings) => `其中包括：${headings.join("、")}。`,
    unread: "Bot 无法读取此文件。",
  },
);
