import type { KeyboardEvent } from "react";

const STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1 };

/**
 * The arrows go from message to message, and Tab from one to its buttons. Esc goes back to the log as a whole, since
 * Tab alone would have to pass through all of its history to get out.
 */
export function moveAmongMessages(event: KeyboardEvent<HTMLElement>): void {
  const { currentTarget: log, key } = event;
  const target = event.target as HTMLElement;
  // React also passes up the keys of a dialog that a message opened.
  if (!log.contains(target) || target.matches("input, textarea, select")) return;
  if (key === "Escape") log.focus();
  const step = STEPS[key];
  if (!step) return;
  const messages = [...log.querySelectorAll<HTMLElement>("article")];
  const { bottom } = log.getBoundingClientRect();
  const next =
    target === log
      ? messages.findLast((message) => message.getBoundingClientRect().top < bottom)
      : messages.includes(target) && messages[messages.indexOf(target) + step];
  if (!next) return;
  event.preventDefault();
  next.focus({ preventScroll: true });
  next.scrollIntoView({ block: "nearest" });
}
