import { defineText } from "../core/i18n/language";

export const text = defineText(
  {
    none: "No plugin is installed.",
    about:
      "A plugin is a Python package that adds tools, providers or chat apps. Install one beside BotHarness, and restart the Host. It runs inside the Host, with no sandbox.",
    adds: "Adds",
    hears: { output_committed: "Hears every message that a Bot sends.", activity: "Hears what each Bot is doing." },
    details: "May read tool calls",
    detailsHint: "Their arguments and results, which can hold your files. Each read is logged.",
  },
  {
    none: "尚未安装任何插件。",
    about:
      "插件是添加工具、模型服务商或聊天应用的 Python 包。将它与 BotHarness 安装在一起，然后重启 Host。插件在 Host 内运行，不受沙箱限制。",
    adds: "添加了",
    hears: { output_committed: "可获知 Bot 发出的每条消息。", activity: "可获知每个 Bot 正在做什么。" },
    details: "允许读取工具调用",
    detailsHint: "包括参数和结果，其中可能含有你的文件内容。每次读取都会记录。",
  },
);
