import "./attachments.css";
import { useQuery } from "@tanstack/react-query";
import { Download, Ellipsis, ExternalLink, FolderOpen } from "lucide-react";
import { type CSSProperties, useId, useRef, useState } from "react";
import { queryFor, useWrite } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { CopyButton } from "../../core/ui/CopyButton";
import { Loading, Problem } from "../../core/ui/Feedback";
import { text } from "./text";
import type { FileTarget } from "./transfer";

const WIDTH = 300;
const MARGIN = 8;

interface FileMenuProps {
  target: FileTarget;
  name: string;
  /** Where the file is downloaded from. A folder has no such address. */
  download?: string;
}

/** A button that offers what can be done with a file or folder on the Host. */
export function FileMenu({ target, name, download }: FileMenuProps) {
  const t = useText(text);
  const id = useId();
  const menu = useRef<HTMLDivElement>(null);
  const [place, setPlace] = useState<CSSProperties>();
  const [open, setOpen] = useState(false);
  const close = () => menu.current?.hidePopover();
  return (
    <>
      <IconButton
        icon={Ellipsis}
        label={t.actions(name)}
        aria-expanded={open}
        popoverTarget={id}
        onClick={(event) => setPlace(beside(event.currentTarget))}
      />
      <div
        ref={menu}
        id={id}
        className="file-menu"
        popover="auto"
        style={place}
        onBeforeToggle={(event) => setOpen(event.newState === "open")}
      >
        {open && download && (
          <a href={download} download onClick={close}>
            <Download /> {t.download}
          </a>
        )}
        {open && <OnHost target={target} onDone={close} />}
      </div>
    </>
  );
}

function OnHost({ target, onDone }: { target: FileTarget; onDone(): void }) {
  const t = useText(text);
  // No event tells that a file has changed, so each opening asks again.
  const { data, error } = useQuery({ ...queryFor("fileTarget", { target }), gcTime: 0 });
  const opening = useWrite("fileOpen");
  const run = (action: "open" | "reveal") => opening.mutate({ target, action }, { onSuccess: onDone });
  if (!data) return <Loading error={error} />;
  return (
    <>
      {data.canOpen && (
        <button type="button" disabled={opening.isPending} onClick={() => run("open")}>
          <ExternalLink /> {t.open}
        </button>
      )}
      {data.canReveal ? (
        <button type="button" disabled={opening.isPending} onClick={() => run("reveal")}>
          <FolderOpen /> {t.reveal}
        </button>
      ) : (
        <p className="hint">{t.noDesktop}</p>
      )}
      <Problem error={opening.error} />
      <div className="code-line">
        <code>{data.path}</code>
        <CopyButton value={data.path} label={t.copyPath} />
      </div>
    </>
  );
}

/** Towards the roomier half of the window, and never past its edge. */
function beside(button: HTMLElement): CSSProperties {
  const { top, bottom, right } = button.getBoundingClientRect();
  const left = Math.max(MARGIN, Math.min(right, innerWidth - MARGIN) - WIDTH);
  return { left, width: WIDTH, ...(top > innerHeight / 2 ? { bottom: innerHeight - top + 4 } : { top: bottom + 4 }) };
}
