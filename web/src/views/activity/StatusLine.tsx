import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { useActivity, usePresence } from "./activity";
import { text } from "./text";

export function StatusLine({ bot }: { bot: Bot }) {
  const t = useText(text);
  const presence = usePresence(bot);
  const running = useActivity(bot.slug)?.assignments;
  if (presence === "paused" && (bot.standing === "archived" || bot.standing === "cold")) return t.closed[bot.standing];
  return running ? `${t.presence[presence]} · ${t.assignments(running)}` : t.presence[presence];
}
