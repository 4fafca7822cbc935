import "./picker.css";
import { type KeyboardEvent, type RefObject, useEffect, useId, useState } from "react";
import { useText } from "../../../core/i18n/language";
import { useStore } from "../../../core/ui/store";
import type { Sender } from "../composer/sender";
import { text } from "../text";
import { type Audience, type Candidate, useCandidates } from "./candidates";
import { triggerAt } from "./spans";

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Completes `@`, `#` and the slash commands of the Bot `slug` in the composer's field. */
export function usePicker(
  sender: Sender,
  field: RefObject<HTMLTextAreaElement | null>,
  group?: Audience,
  slug?: string,
) {
  const id = useId();
  const { body, mentions = [] } = useStore(sender.unsent);
  const [caret, setCaret] = useState(0);
  const [position, setPosition] = useState(0);
  /** The start of the trigger that Escape closed. */
  const [dismissed, setDismissed] = useState<number>();
  const trigger = triggerAt(body, Math.min(caret, body.length), mentions);
  const candidates = useCandidates(trigger?.start === dismissed ? undefined : trigger, sender.channelId, group, slug);
  const active = Math.min(position, candidates.length - 1);
  if (!trigger && dismissed !== undefined) setDismissed(undefined);

  function follow() {
    const { selectionStart, selectionEnd } = field.current ?? {};
    const moved = (selectionStart === selectionEnd && selectionEnd) || 0;
    if (moved !== caret) setPosition(0);
    setCaret(moved);
  }

  function pick({ target }: Candidate) {
    if (!trigger || !field.current) return;
    const { sign, start } = trigger;
    // Leaving the field ends a composition, whose letters would otherwise come back after the mention.
    field.current.blur();
    field.current.focus();
    field.current.setSelectionRange(start, caret);
    // The only way to change a field's text that keeps its undo history.
    if (!document.execCommand("insertText", false, `${sign}${target.label} `)) return;
    if (sign !== "/") sender.mention({ ...target, start, end: start + 1 + target.label.length });
  }

  return {
    id,
    candidates,
    active,
    follow,
    pick,
    fieldProps: {
      "aria-autocomplete": "list" as const,
      "aria-controls": active >= 0 ? id : undefined,
      "aria-activedescendant": active >= 0 ? `${id}-${active}` : undefined,
      onSelect: follow,
    },
    /** Whether the key was the picker's. */
    takes(event: KeyboardEvent): boolean {
      const chosen = candidates[active];
      const step = STEPS[event.key];
      if (!chosen || event.shiftKey) return false;
      if (step) setPosition((active + step + candidates.length) % candidates.length);
      else if (event.key === "Enter" || event.key === "Tab") pick(chosen);
      else if (event.key === "Escape") setDismissed(trigger?.start);
      else return false;
      event.preventDefault();
      return true;
    },
  };
}

export function MentionPicker({ picker: { id, candidates, active, pick } }: { picker: ReturnType<typeof usePicker> }) {
  const t = useText(text);
  useEffect(() => {
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: "nearest" });
  }, [id, active]);
  if (candidates.length === 0) return null;
  return (
    <div
      id={id}
      className="mention-picker"
      role="listbox"
      aria-label={t.suggestions}
      onMouseDown={(event) => event.preventDefault()}
    >
      {candidates.map((candidate, index) => (
        <button
          key={index}
          id={`${id}-${index}`}
          type="button"
          role="option"
          tabIndex={-1}
          aria-selected={index === active}
          onClick={() => pick(candidate)}
        >
          <span className="mention-face">{candidate.face}</span>
          <strong className="truncate">{candidate.target.label}</strong>
          <span className="grow truncate hint">{candidate.detail}</span>
        </button>
      ))}
    </div>
  );
}
