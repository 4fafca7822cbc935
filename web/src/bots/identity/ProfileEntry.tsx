import { Pause, Play, Settings2 } from "lucide-react";
import { botSettingsAddress } from "../../app/layout/route";
import { useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { LiveAvatar } from "./Avatar";
import { isClosed } from "./standing";
import { text } from "./text";

export function ProfileEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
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
        <a className="button" data-variant="plain" data-small href={botSettingsAddress(bot.slug)}>
          <Settings2 />
          {t.settings}
        </a>
        {!isClosed(bot) && (
          <Button small icon={bot.paused ? Play : Pause} onClick={() => toggle.mutate({ slug: bot.slug })}>
            {bot.paused ? t.resume : t.pause}
          </Button>
        )}
      </div>
      <Problem error={toggle.error} />
    </section>
  );
}
