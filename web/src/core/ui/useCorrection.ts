import { useLayoutEffect, useRef, useState } from "react";
import { Refused } from "../api/client";

/**
 * Ties a failed write's error to the form around or beside `anchor`. `field` is the one that the error names, which gets the
 * focus and is described by `id`. The error is `corrected` once that field is edited, or any field if it names none.
 */
export function useCorrection(error: Error, id: string) {
  const anchor = useRef<HTMLElement>(null);
  const [state, setState] = useState<{ error: Error; field?: Element | null; corrected?: boolean }>();
  useLayoutEffect(() => {
    const around = anchor.current?.parentElement;
    const form = around?.closest("form") ?? around?.querySelector(":scope > form") ?? around?.closest(".form");
    if (!form) return;
    const named =
      error instanceof Refused && error.field ? form.querySelector(`[name="${CSS.escape(error.field)}"]`) : null;
    // One in a folded part of the form would hide its error too.
    const control = named instanceof HTMLElement && !named.closest("details:not([open])") ? named : undefined;
    const unmark = control && markInvalid(control, id);
    const onInput = ({ target }: Event) => {
      if (!(control?.isConnected ? control : form).contains(target as Node)) return;
      setState({ error, corrected: true });
      stop();
    };
    const stop = () => {
      removeEventListener("input", onInput);
      unmark?.();
    };
    // On the window, as drawing before React's own listener has read the edit would put the old value back.
    addEventListener("input", onInput);
    setState({ error, field: control?.closest(".field") });
    return stop;
  }, [error, id]);
  return { anchor, ...(state?.error === error ? state : undefined) };
}

function markInvalid(control: HTMLElement, id: string): () => void {
  control.ariaInvalid = "true";
  control.setAttribute("aria-errormessage", id);
  control.focus();
  return () => {
    control.ariaInvalid = null;
    control.removeAttribute("aria-errormessage");
  };
}
