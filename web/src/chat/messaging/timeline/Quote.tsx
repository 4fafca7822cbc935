import type { Message } from "../../../core/api/types";
import { useText } from "../../../core/i18n/language";
import { useAuthorName } from "../authors";
import { excerpt } from "../excerpt";
import { text } from "../text";

interface QuoteProps {
  source: Message["replyToPreview"];
  channelId: string;
  onClick(): void;
}

/** The message that a reply answers. */
export function Quote({ source, channelId, onClick }: QuoteProps) {
  const t = useText(text);
  const name = useAuthorName(source?.author ?? { kind: "system" }, channelId);
  if (!source) return <p className="quote truncate">{t.sourceGone}</p>;
  return (
    <button type="button" className="quote truncate" onClick={onClick}>
      <strong>{name}</strong> {excerpt(source)}
    </button>
  );
}
