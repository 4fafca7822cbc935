import { Pause, Pencil, Play } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { LiveAvatar } from "./Avatar";
import { isClosed } from "./standing";
import { text } from "./text";

const EditBotDialog = lazy(async () => ({ default: (await import("./BotDialogs")).EditBotDialog }));

export function ProfileEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const [editing, setEditing] = useState(false);
  const toggle = useWrite(bot.paused ? "resume" : "pause");
  return (
    <section className="profile">
      <header>
        <LiveAvatar bot={bot} size={48} />
        <div className="grow">
          <h3>{bot.displayName}</h3>
          {bot.roles.length > 0 && (
            <ul className="list">
              {bot.roles.map((role) => (
                <li key={role} className="tag">
                  {role}
                </li>
              ))}
            </ul>
          )}
        </div>
      </header>
      {bot.description && <p className="hint">{bot.description}</p>}
      <div className="inline">
        <Button small icon={Pencil} onClick={() => setEditing(true)}>
          {t.edit}
        </Button>
        {!isClosed(bot) && (
          <Button small icon={bot.paused ? Play : Pause} onClick={() => toggle.mutate({ slug: bot.slug })}>
            {bot.paused ? t.resume : t.pause}
          </Button>
        )}
      </div>
      <Problem error={toggle.error} />
      {editing && <EditBotDialog bot={bot} onClose={() => setEditing(false)} />}
    </section>
  );
}
