import { Plug } from "lucide-react";
import type { Feature } from "../../app/layout/features";
import { refresh } from "../../core/api/queries";
import { on } from "../../core/api/stream";
import { defineText } from "../../core/i18n/language";
import { lazy } from "../../core/ui/lazy";

on("mcp/changed", () => refresh("mcpServers"));

const TITLE = defineText("MCP servers", "MCP 服务器");

export const feature: Feature = {
  botSettings: [{ order: 52, tab: "tools", title: TITLE, Entry: lazy(() => import("./McpEntry")) }],
  settings: [
    {
      order: 52,
      id: "mcp",
      group: "tools",
      icon: Plug,
      title: TITLE,
      Content: lazy(() => import("./McpSection")),
    },
  ],
};
