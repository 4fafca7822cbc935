import "./search.css";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { jumpToMessage } from "../../app/layout/route";
import { useAuthorName } from "../../chat/messaging/authors";
import { excerpt } from "../../chat/messaging/excerpt";
import { useChannel } from "../../chat/messaging/useChannel";
import { queryFor } from "../../core/api/queries";
import type { Value } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { isComposing } from "../../core/ui/browser";
import { Dialog } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { text } from "./text";

type Found = Value<"search">["messages"][number];

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

export function Palette({ onClose }: { onClose(): void }) {
  const t = useText(text);
  const id = useId();
  const [typed, setTyped] = useState("");
  const [position, setPosition] = useState(0);
  const query = typed.trim();
  const search = useQuery({
    ...queryFor("search", { query }),
    enabled: query !== "",
    placeholderData: keepPreviousData,
    // No event says that a result is stale, so none is kept.
    gcTime: 0,
  });
  const found = query ? (search.data?.messages ?? []) : [];
  const active = Math.min(position, found.length - 1);

  function choose(message: Found) {
    onClose();
    jumpToMessage(message.channelId, message.id);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    const step = STEPS[event.key];
    const message = found[active];
    if (step && message) setPosition((active + step + found.length) % found.length);
    else if (event.key === "Enter" && message && !search.isPlaceholderData) choose(message);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog title={t.title} shape="wide" onClose={onClose}>
      <input
        className="input"
        role="combobox"
        aria-label={t.title}
        aria-controls={id}
        aria-expanded={found.length > 0}
        aria-activedescendant={found.length > 0 ? `${id}-${active}` : undefined}
        placeholder={t.placeholder}
        maxLength={500}
        value={typed}
        onChange={(event) => {
          setTyped(event.target.value);
          setPosition(0);
        }}
        onKeyDown={onKeyDown}
      />
      <div id={id} className="search-results" role="listbox" aria-label={t.results}>
        {found.map((message, index) => (
          <Result
            key={message.id}
            id={`${id}-${index}`}
            message={message}
            query={query}
            active={index === active}
            onChoose={() => choose(message)}
          />
        ))}
      </div>
      <Problem error={search.error} retry={search.refetch} />
      <p className="hint" role="status">
        {found.length > 0 ? t.keys : query && search.isSuccess && !search.isPlaceholderData ? t.nothing : t.scope}
      </p>
    </Dialog>
  );
}

function Result(props: { id: string; message: Found; query: string; active: boolean; onChoose(): void }) {
  const { id, message, query, active, onChoose } = props;
  const format = useText(formats);
  const author = useAuthorName(message.author, message.channelId);
  const { channel } = useChannel(message.channelId);
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active) row.current?.scrollIntoView({ block: "nearest" });
  }, [active]);

  const terms = query.split(/\s+/).map((term) => term.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  // Splitting on a captured pattern puts the matches at the odd places.
  const parts = excerpt({ author: message.author, body: message.excerpt }).split(
    new RegExp(`(${terms.join("|")})`, "i"),
  );
  return (
    <button ref={row} id={id} type="button" role="option" tabIndex={-1} aria-selected={active} onClick={onChoose}>
      <span className="search-source">
        <strong className="truncate">{author}</strong>
        <span className="truncate grow">{channel?.name !== author && channel?.name}</span>
        <time dateTime={message.at}>{format.recent(message.at)}</time>
      </span>
      <span dir="auto">{parts.map((part, index) => (index % 2 ? <mark key={index}>{part}</mark> : part))}</span>
    </button>
  );
}
