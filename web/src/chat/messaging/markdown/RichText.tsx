import { useDeferredValue } from "react";
import { useText } from "../../../core/i18n/language";
import { Boundary } from "../../../core/ui/Boundary";
import { lazy } from "../../../core/ui/lazy";
import { text } from "../text";
import type { MarkdownProps } from "./Markdown";

const LONGEST_MARKDOWN = 50_000;
const MOST_TABLE_CELLS = 20_000;

/** Whether rendering could freeze the tab for seconds, each time the message scrolls into view. */
function isTooCostly(source: string): boolean {
  if (source.length > LONGEST_MARKDOWN) return true;
  // A table pads its short rows, so a little text can make a great many cells.
  const lines = source.split(/[\r\n]/);
  return lines.some((line) => line.split("|").length > 1 + MOST_TABLE_CELLS / lines.length);
}

// Fetched at once, but apart, so that the first paint does not wait for it.
const loading = import("./Markdown");
const Plain = ({ source }: MarkdownProps) => <p className="plain-text">{source}</p>;
const Markdown = lazy(() => loading, Plain);

/** A Bot's text: Markdown, or the text as written when it cannot be rendered. */
export function RichText({ source, base, insets }: MarkdownProps) {
  // A draft may grow faster than it can be parsed; typing and scrolling come first.
  const settled = useDeferredValue(source);
  const t = useText(text);
  const plain = (
    <>
      <p className="hint">{t.unformatted}</p>
      <Plain source={source} />
    </>
  );
  if (isTooCostly(source)) return plain;
  return (
    <Boundary fallback={plain}>
      <Markdown source={settled} insets={settled === source ? insets : undefined} base={base} />
    </Boundary>
  );
}
