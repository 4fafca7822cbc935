import { type KeyboardEvent, type MouseEvent, type ReactNode, useRef } from "react";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { isComposing } from "../../core/ui/browser";
import { Dialog } from "../../core/ui/Dialog";
import { PauseButton, usePaused } from "./PauseButton";
import { text } from "./text";
import { type ScreenAddress, useScreen } from "./useScreen";

const BUTTONS = ["left", "middle", "right"];
const MOVE_EVERY_MS = 30;
const NOT_KEYS = ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead", "Unidentified", "Escape"];

function pointOf(event: MouseEvent) {
  const box = event.currentTarget.getBoundingClientRect();
  const within = (fraction: number) => Math.min(1, Math.max(0, fraction));
  return { x: within((event.clientX - box.left) / box.width), y: within((event.clientY - box.top) / box.height) };
}

/** What a key press is called, or nothing for one that makes text: that arrives as input, as a paste does. */
function chordOf(event: KeyboardEvent): string | undefined {
  const command = (event.ctrlKey || event.metaKey) && !event.getModifierState("AltGraph");
  const isCharacter = [...event.key].length === 1;
  if (isComposing(event.nativeEvent) || NOT_KEYS.includes(event.key)) return undefined;
  if (isCharacter && (!command || event.key.toLowerCase() === "v")) return undefined;
  return [command && "Control", event.altKey && "Alt", event.shiftKey && "Shift", event.key].filter(Boolean).join("+");
}

interface TakeoverProps extends ScreenAddress {
  label: string;
  toolbar?: ReactNode;
  onClose(): void;
}

export default function Takeover({ label, toolbar, onClose, ...address }: TakeoverProps) {
  const t = useText(text);
  const paused = usePaused(address);
  const { canvas, live, problem, send } = useScreen(address);
  const keyboard = useRef<HTMLTextAreaElement>(null);
  const movedAt = useRef(0);

  const press = (action: "down" | "up") => (event: MouseEvent) => {
    event.preventDefault();
    keyboard.current?.focus();
    const clicks = Math.min(3, Math.max(1, event.detail));
    send({ type: "pointer", action, button: BUTTONS[event.button], clicks, ...pointOf(event) });
  };

  function move(event: MouseEvent) {
    if (event.timeStamp - movedAt.current < MOVE_EVERY_MS) return;
    movedAt.current = event.timeStamp;
    send({ type: "pointer", action: "move", ...pointOf(event) });
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = chordOf(event);
    if (!key) return;
    event.preventDefault();
    event.stopPropagation();
    send({ type: "key", key });
  }

  function flush(field: HTMLTextAreaElement) {
    if (field.value) send({ type: "text", text: field.value });
    field.value = "";
  }

  return (
    <Dialog title={label} shape="wide" onClose={onClose}>
      <div className="takeover">
        {toolbar}
        <div className="screen" data-in-control={paused}>
          <canvas
            ref={canvas}
            width={1280}
            height={800}
            role="img"
            aria-label={label}
            {...(paused && {
              onMouseDown: press("down"),
              onMouseUp: press("up"),
              onMouseMove: move,
              onWheel: (event) => send({ type: "wheel", dx: event.deltaX, dy: event.deltaY, ...pointOf(event) }),
              onContextMenu: (event) => event.preventDefault(),
            })}
          />
          {!live && <span className="hint">{t.connecting}</span>}
          {paused && (
            <textarea
              ref={keyboard}
              aria-label={t.keyboard(label)}
              autoCapitalize="off"
              autoComplete="off"
              spellCheck={false}
              onKeyDown={onKeyDown}
              onInput={(event) => (event.nativeEvent as InputEvent).isComposing || flush(event.currentTarget)}
              onCompositionEnd={(event) => flush(event.currentTarget)}
            />
          )}
        </div>
        <div className="inline">
          <p className="hint grow" role="status">
            {problem ? <HostWords>{problem}</HostWords> : paused ? t.inControl : t.watching}
          </p>
          {paused && (
            <Button small onClick={() => send({ type: "key", key: "Escape" })}>
              {t.escape}
            </Button>
          )}
          <PauseButton slug={address.slug} hand={address.hand} takeOver />
        </div>
      </div>
    </Dialog>
  );
}
