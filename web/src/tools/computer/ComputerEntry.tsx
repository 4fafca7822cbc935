import "./computer.css";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { DeviceEntry } from "../gui/DeviceEntry";
import { LiveView } from "../gui/LiveView";
import { PauseButton, usePaused } from "../gui/PauseButton";
import { Power } from "./Power";
import { text } from "./text";

export default function ComputerEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  return (
    <DeviceEntry bot={bot} hand="computer" title={t.computer} hint={t.off}>
      <Contents key={bot.slug} slug={bot.slug} />
    </DeviceEntry>
  );
}

function Contents({ slug }: { slug: string }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("computerStatus", {});
  const paused = usePaused({ slug, hand: "computer" });
  if (!data) return <Loading error={error} retry={refetch} />;
  const isLocal = data.target === "local";
  return (
    <div className="computer">
      {isLocal ? <p className="hint">{t.localHint}</p> : <Power key={data.target} {...data} />}
      {!isLocal && data.state === "running" ? (
        <LiveView slug={slug} hand="computer" label={t.targets[data.target]} />
      ) : (
        (isLocal || paused) && (
          <div className="inline">
            <PauseButton slug={slug} hand="computer" />
            {paused && <p className="hint">{t.paused}</p>}
          </div>
        )
      )}
    </div>
  );
}
