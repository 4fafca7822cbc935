import { Eye, MousePointerClick } from "lucide-react";
import { useWrite } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Problem } from "../../core/ui/Feedback";
import { PauseButton } from "../gui/PauseButton";
import { PairingCode } from "./PairingCode";
import { text } from "./text";

export function SharedTab({ slug, shared }: { slug: string; shared: Value<"browserStatus">["shared"] }) {
  const t = useText(text);
  const lend = useWrite("browserLend");
  const takeBack = useWrite("browserReturn");
  if (!shared) {
    return (
      <>
        <p className="hint">{t.lendHint}</p>
        <div className="inline">
          <Button small icon={Eye} onClick={() => lend.mutate({ slug, level: "read" })}>
            {t.lend}
          </Button>
          <Button small icon={MousePointerClick} onClick={() => lend.mutate({ slug, level: "control" })}>
            {t.control}
          </Button>
        </div>
        <Problem error={lend.error} />
        {lend.data && <PairingCode code={lend.data.code} />}
      </>
    );
  }
  return (
    <>
      <div className="item">
        {shared.level === "read" ? <Eye /> : <MousePointerClick />}
        <div className="grow">
          <p className="truncate">{shared.title}</p>
          <p className="hint truncate">{shared.url}</p>
          <p className="hint">{shared.level === "read" ? t.reading : t.controlling}</p>
        </div>
      </div>
      <div className="inline">
        <PauseButton slug={slug} hand="browser" />
        <Button small busy={takeBack.isPending} onClick={() => takeBack.mutate({ slug })}>
          {t.takeBack}
        </Button>
      </div>
      <Problem error={takeBack.error} />
    </>
  );
}

export function WholeBrowser({ slug, connected }: { slug: string; connected: boolean }) {
  const t = useText(text);
  return (
    <div className="inline">
      <p className="hint grow">{connected ? t.connected : t.notConnected}</p>
      <PauseButton slug={slug} hand="browser" />
    </div>
  );
}
