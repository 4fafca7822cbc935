import "./gui.css";
import { Hand } from "lucide-react";
import { type ReactNode, useState } from "react";
import { attempt } from "../../app/layout/popups";
import { call } from "../../core/api/client";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { lazy } from "../../core/ui/lazy";
import { PauseButton, usePaused } from "./PauseButton";
import { text } from "./text";
import { type ScreenAddress, useScreen } from "./useScreen";

const Takeover = lazy(() => import("./Takeover"));

export interface LiveViewProps extends ScreenAddress {
  label: string;
  /** Drawn above the enlarged screen. */
  toolbar?: ReactNode;
}

/** A small live picture, which enlarges into the view where the Human takes over. */
export function LiveView(props: LiveViewProps) {
  const t = useText(text);
  const { slug, hand } = props;
  const [large, setLarge] = useState(false);
  const paused = usePaused(props);
  const { canvas, live, problem } = useScreen(props);
  const takeOver = () => attempt(() => call("handPause", { slug, hand }).then(() => setLarge(true)));
  return (
    <>
      <button type="button" className="screen" aria-label={t.enlarge(props.label)} onClick={() => setLarge(true)}>
        <canvas ref={canvas} width={640} height={400} />
        {!live && <span className="hint">{problem ? <HostWords>{problem}</HostWords> : t.connecting}</span>}
      </button>
      {paused && <p className="hint">{t.paused}</p>}
      <div className="inline">
        <PauseButton slug={slug} hand={hand} />
        <Button small icon={Hand} onClick={takeOver}>
          {t.takeOver}
        </Button>
      </div>
      {large && <Takeover {...props} onClose={() => setLarge(false)} />}
    </>
  );
}
