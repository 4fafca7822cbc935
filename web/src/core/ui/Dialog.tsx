import "./dialog.css";
import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { useText } from "../i18n/language";
import { Button, IconButton } from "./Button";
import { isComposing } from "./browser";
import { createStore } from "./store";
import { text } from "./text";

interface DialogProps {
  title: string;
  /** `left` and `right` slide in from that edge and leave the heading to their content. */
  shape?: "form" | "wide" | "left" | "right";
  onClose(): void;
  children: ReactNode;
}

/** How many are open, not counting those that slide in. */
export const openDialogs = createStore(0);

/** A modal that is open for as long as it is rendered. */
export function Dialog({ title, shape = "form", onClose, children }: DialogProps) {
  const t = useText(text);
  const [opener] = useState(document.activeElement);
  const sheet = shape === "left" || shape === "right";
  useEffect(() => {
    if (sheet) return;
    openDialogs.set(openDialogs.get() + 1);
    return () => openDialogs.set(openDialogs.get() - 1);
  }, [sheet]);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="dialog-overlay" />
        <Radix.Content
          className="dialog"
          data-shape={shape}
          aria-describedby={undefined}
          onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
          // A stray click must not throw away a half-filled form.
          onInteractOutside={(event) => shape === "form" && event.preventDefault()}
          onOpenAutoFocus={skipCloseButton}
          onCloseAutoFocus={() => opener instanceof HTMLElement && giveFocusBack(opener)}
        >
          <Radix.Title className={sheet ? "visually-hidden" : "dialog-title"}>{title}</Radix.Title>
          {children}
          {!sheet && <IconButton icon={X} label={t.close} onClick={onClose} />}
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

function giveFocusBack(opener: HTMLElement): void {
  // A message's buttons are hidden until the message has the focus.
  opener.closest("article")?.focus({ preventScroll: true });
  opener.focus();
}

/** While the content loads, Close is the only control, and an Enter meant for the form would press it. */
function skipCloseButton(event: Event): void {
  const dialog = event.target as HTMLElement;
  if (dialog.querySelectorAll("button, input, select, textarea").length > 1) return;
  event.preventDefault();
  dialog.focus();
}

/** The last row of a dialog: Cancel, then the given action. */
export function DialogActions({ children }: { children: ReactNode }) {
  const t = useText(text);
  return (
    <div className="actions dialog-actions">
      <Radix.Close asChild>
        <Button>{t.cancel}</Button>
      </Radix.Close>
      {children}
    </div>
  );
}
