import { useState } from "react";
import { useBot } from "../../bots/identity/useBot";
import type { BotActivity } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { useStore } from "../../core/ui/store";
import { snapshot } from "./activity";
import { text } from "./text";
import { Doing, isAtWork } from "./WorkingRow";

const MOST_LINES = 3;

/** What the members of a Group are doing. A Bot has one mind, so this may be work for another conversation. */
export function GroupWorking({ slugs }: { slugs: string[] }) {
  const t = useText(text);
  const busy = useStore(snapshot)?.busy;
  const [all, setAll] = useState(false);
  const atWork = slugs.map((slug) => busy?.get(slug)).filter(isAtWork);
  const shown = all ? atWork : atWork.slice(0, MOST_LINES);
  return (
    <div className="group-working">
      {shown.map((activity) => (
        <Member key={activity.slug} activity={activity} />
      ))}
      {shown.length < atWork.length && (
        <div className="working-row">
          <span className="working-dots" />
          <Button small variant="quiet" onClick={() => setAll(true)}>
            {t.moreAtWork(atWork.length - shown.length)}
          </Button>
        </div>
      )}
    </div>
  );
}

function Member({ activity }: { activity: BotActivity }) {
  const bot = useBot(activity.slug);
  return bot && <Doing bot={bot} activity={activity} />;
}
