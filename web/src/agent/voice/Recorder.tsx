import "./voice.css";
import { ArrowUp, Check, Mic, Trash2, X } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import type { Tray } from "../../chat/attachments/tray";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { type Recording, record, type Trouble } from "./microphone";
import { text } from "./text";

interface RecorderProps {
  tray: Tray;
  /** Sends the tray's files. Without it, a voice note waits there with the rest of the message. */
  onSend?(): void;
}

/** The microphone button. While it records, its bar covers the composer's row. */
export function Recorder({ tray, onSend }: RecorderProps) {
  const t = useText(text);
  const [state, setState] = useState<Recording | Trouble | "opening">();
  const button = useRef<HTMLButtonElement>(null);

  async function start() {
    if (state === "opening" || typeof state === "object") return;
    setState("opening");
    const started = await record();
    if (button.current) setState(started);
    else if (typeof started === "object") started.stop();
  }

  function close() {
    setState(undefined);
    button.current?.focus();
  }

  return (
    <span className="recorder">
      <IconButton ref={button} icon={Mic} label={t.record} onClick={start} />
      {typeof state === "object" ? (
        <Bar recording={state} tray={tray} onSend={onSend} onClose={close} />
      ) : (
        state &&
        state !== "opening" && (
          <span className="recorder-bar">
            <span role="alert" className="grow hint">
              {t[state]}
            </span>
            <IconButton icon={X} label={t.dismiss} onClick={close} />
          </span>
        )
      )}
    </span>
  );
}

function Bar({ recording, tray, onSend, onClose }: RecorderProps & { recording: Recording; onClose(): void }) {
  const t = useText(text);
  const [seconds, setSeconds] = useState(0);
  const isEnded = useRef(false);

  async function end(then: "discard" | "attach" | "send") {
    if (isEnded.current) return;
    isEnded.current = true;
    recording.stop();
    const file = await recording.file;
    if (then !== "discard") tray.add([file]);
    if (then === "send") onSend?.();
    onClose();
  }

  // One that ends by itself, or is left for another page, is kept in the tray.
  useEffect(() => {
    const timer = setInterval(() => setSeconds(Math.floor((Date.now() - recording.startedAt) / 1000)), 250);
    void recording.file.then(() => end("attach"));
    return () => {
      clearInterval(timer);
      recording.stop();
    };
  }, [recording]);

  return (
    <span className="recorder-bar">
      <IconButton icon={Trash2} label={t.discard} onClick={() => end("discard")} />
      <span role="timer" className="grow recorder-time">
        {t.recording} {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")}
      </span>
      <IconButton
        icon={onSend ? ArrowUp : Check}
        label={onSend ? t.send : t.attach}
        autoFocus
        data-primary
        onClick={() => end("send")}
      />
    </span>
  );
}
