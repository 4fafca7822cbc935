import { defineText } from "../../core/i18n/language";

export const text = defineText(
  {
    title: "Settings",
    groups: { models: "Models", you: "Personal", tools: "Tools and apps", work: "Work", profile: "Profile" },
    theme: "Theme",
    system: "System",
    light: "Light",
    dark: "Dark",
    language: "Language",
  },
  {
    title: "设置",
    groups: { models: "模型", you: "个人", tools: "工具与应用", work: "工作", profile: "Profile" },
    theme: "主题",
    system: "跟随系统",
    light: "浅色",
    dark: "深色",
    language: "语言",
  },
);
