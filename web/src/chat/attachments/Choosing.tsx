/** The three ways to attach a file: pick, drop and paste. */
import { Paperclip } from "lucide-react";
import { type ClipboardEvent, useEffect, useRef, useState } from "react";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { text } from "./text";
import type { Tray } from "./tray";

export function Picker({ tray, onPicked }: { tray: Tray; onPicked(): void }) {
  const t = useText(text);
  const input = useRef<HTMLInputElement>(null);
  return (
    <span className="file-picker">
      <IconButton icon={Paperclip} label={t.attach} onClick={() => input.current?.click()} />
      <input
        ref={input}
        type="file"
        multiple
        hidden
        onChange={({ target }) => {
          tray.add([...(target.files ?? [])]);
          target.value = ""; // Or picking the same file again would not count as a change.
          onPicked();
        }}
      />
    </span>
  );
}

/** Takes files dropped anywhere in the window: a near miss would make the browser leave the app to show the file. */
export function DropZone({ tray, onDropped }: { tray: Tray; onDropped(): void }) {
  const t = useText(text);
  const [depth, setDepth] = useState(0);
  useEffect(() => {
    const ended = new AbortController();
    const on = (name: "dragenter" | "dragleave" | "dragover" | "drop", react?: (files: File[]) => void) => {
      const listener = (event: DragEvent) => {
        if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
        event.preventDefault();
        react?.([...event.dataTransfer.files]);
      };
      window.addEventListener(name, listener, { signal: ended.signal });
    };
    // Each element that the pointer crosses is entered before the last one is left.
    on("dragenter", () => setDepth((now) => now + 1));
    on("dragleave", () => setDepth((now) => Math.max(0, now - 1)));
    on("dragover");
    on("drop", (files) => {
      setDepth(0);
      tray.add(files);
      onDropped();
    });
    return () => ended.abort();
  }, [tray, onDropped]);
  if (depth === 0) return null;
  return (
    <div className="drop-zone">
      <Paperclip /> {t.drop}
    </div>
  );
}

export function pasteInto(tray: Tray, event: ClipboardEvent): void {
  const { files, types } = event.clipboardData;
  // Office programs put a picture of the copied text beside it.
  if (files.length === 0 || (types.includes("text/html") && types.includes("text/plain"))) return;
  event.preventDefault();
  tray.add([...files]);
}
