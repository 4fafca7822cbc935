import { Pencil } from "lucide-react";
import { useState } from "react";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { SectionAction } from "../../core/ui/Section";
import { EditBotDialog } from "./BotDialogs";
import { text } from "./text";

export default function IdentityEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const [editing, setEditing] = useState(false);
  return (
    <>
      <SectionAction>
        <Button small icon={Pencil} onClick={() => setEditing(true)}>
          {t.edit}
        </Button>
      </SectionAction>
      <p className="clamp">{[bot.displayName, ...bot.roles].join(" · ")}</p>
      <p className="clamp hint">{bot.description || t.editHint}</p>
      {editing && <EditBotDialog bot={bot} onClose={() => setEditing(false)} />}
    </>
  );
}
