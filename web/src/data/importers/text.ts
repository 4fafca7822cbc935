import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    title: "Import from another app",
    about:
      "Each agent becomes a Bot, with its persona, memory, skills and schedules. Schedules arrive paused, keys stay behind, and the other app’s files are only read.",
    app: "App",
    folder: "Its folder on the Host",
    preview: "Preview",
    memory: "Memory",
    skills: "Skills",
    schedules: "Schedules",
    none: "None",
    import: "Import",
    imported: "Imported",
    importedBefore: "Imported before",
    open: "Open",
  },
  {
    title: "从其他应用导入",
    about:
      "每个智能体会成为一个 Bot，带上人设、记忆、技能和日程。日程导入后处于暂停状态，密钥不会导入，原应用的文件只读不改。",
    app: "应用",
    folder: "它在 Host 上的文件夹",
    preview: "预览",
    memory: "记忆",
    skills: "技能",
    schedules: "日程",
    none: "无",
    import: "导入",
    imported: "已导入",
    importedBefore: "此前已导入",
    open: "打开",
  },
);
