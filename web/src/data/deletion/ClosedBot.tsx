import "./deletion.css";
import { Archive, Snowflake } from "lucide-react";
import { useState } from "react";
import { useWrite } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { Readiness } from "../backup/Readiness";
import { text } from "./text";

export default function ClosedBot({ bot }: { bot: Bot }) {
  const t = useText(text);
  const activate = useWrite("botReadinessConfirm");
  const [giveBack, setGiveBack] = useState<number[]>([]);
  const isCold = bot.standing === "cold";
  const title = (isCold ? t.isCold : t.isArchived)(bot.displayName);
  return (
    <section className="closed-bot" aria-label={title}>
      <header>
        {isCold ? <Snowflake /> : <Archive />}
        <div className="grow">
          <strong>{title}</strong>
          <p className="hint">{isCold ? t.coldHint : t.archivedHint}</p>
        </div>
        <Button
          variant="primary"
          busy={activate.isPending}
          onClick={() => activate.mutate({ slug: bot.slug, giveBack }, { onError: () => setGiveBack([]) })}
        >
          {t.activate}
        </Button>
      </header>
      <Readiness slug={bot.slug} chosen={giveBack} onChange={setGiveBack} />
      <Problem error={activate.error} />
    </section>
  );
}
