import "./computer.css";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Loading } from "../../core/ui/Feedback";
import { LiveView } from "../gui/LiveView";
import { PauseButton, usePaused } from "../gui/PauseButton";
import { Power } from "./Power";
import { text } from "./text";

export default function ComputerEntry({ slug }: { slug: string }) {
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
