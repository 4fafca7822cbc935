import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    none: (name: string) => `None of its own yet. Ask ${name} to save a way of working as a skill.`,
    lacks: (names: string) => `Needs the secret ${names}`,
    shared: "All Bots",
    builtIn: "Built in",
    skipped: (path: string) => `Skipped ${path}.`,
    adding: "A SKILL.md folder in the Profile’s skills folder serves every Bot.",
    copyShared: "Copy the path of the Profile’s skills folder",
  },
  {
    none: (name) => `还没有自己的技能。可以让 ${name} 把一种做法保存为技能。`,
    lacks: (names) => `需要密钥 ${names}`,
    shared: "所有 Bot",
    builtIn: "内置",
    skipped: (path) => `已跳过 ${path}。`,
    adding: "把含 SKILL.md 的文件夹放进 Profile 的 skills 文件夹，所有 Bot 都能使用。",
    copyShared: "复制 Profile 的 skills 文件夹路径",
  },
);
