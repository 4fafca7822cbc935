import type { KeyboardEvent as ReactKeyboardEvent } from "react";
import { createStore, type Store } from "./store";

/** A store that is read again whenever `target` fires `event`. */
export function watch<T>(target: EventTarget, event: string, read: () => T): Store<T> {
  const store = createStore(read());
  target.addEventListener(event, () => store.set(read()));
  return store;
}

export function watchMedia(query: string): Store<boolean> {
  const media = matchMedia(query);
  return watch(media, "change", () => media.matches);
}

export const pageVisible = watch(document, "visibilitychange", () => document.visibilityState === "visible");
// A browser that finds no mouse cannot hover either, though its user has a keyboard.
export const touchOnly = watchMedia("(hover: none) and (pointer: coarse)");

/** Whether an input method took this key. Safari ends the composition first, and then tells only by code 229. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === 229;
}

/** For a text area: Enter submits its form, as it sends in the composer. A phone has no Shift+Enter, so not there. */
export function submitOnEnter(event: ReactKeyboardEvent<HTMLTextAreaElement>): void {
  if (event.key !== "Enter" || event.shiftKey || isComposing(event.nativeEvent) || touchOnly.get()) return;
  event.preventDefault();
  event.currentTarget.form?.requestSubmit();
}
