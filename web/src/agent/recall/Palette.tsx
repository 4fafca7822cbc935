import "./search.css";
import { keepPreviousData, useInfiniteQuery } from "@tanstack/react-query";
import { type KeyboardEvent, useEffect, useId, useRef, useState } from "react";
import { jumpToMessage } from "../../app/layout/route";
import { useAuthorName } from "../../chat/messaging/authors";
import { excerpt } from "../../chat/messaging/excerpt";
import { patternOf } from "../../chat/messaging/timeline/marks";
import { useChannel } from "../../chat/messaging/useChannel";
import { pagesFor } from "../../core/api/pages";
import type { Value } from "../../core/api/types";
import { formats } from "../../core/i18n/formats";
import { useText } from "../../core/i18n/language";
import { isComposing } from "../../core/ui/browser";
import { Dialog } from "../../core/ui/Dialog";
import { Problem } from "../../core/ui/Feedback";
import { ShowMore } from "../../core/ui/ShowMore";
import { createStore, useStore } from "../../core/ui/store";
import { Filters, type Narrowing } from "./Filters";
import { text } from "./text";

type Found = Value<"search">["messages"][number];

const STEPS: Record<string, number | undefined> = { ArrowDown: 1, ArrowUp: -1 };

/** Outlasts the dialog, so that a person who jumped to the wrong message can go on to the next. */
const sought = createStore<{ typed: string; narrowing: Narrowing }>({ typed: "", narrowing: {} });

export function Palette({ onClose }: { onClose(): void }) {
  const t = useText(text);
  const id = useId();
  const { typed, narrowing } = useStore(sought);
  const [position, setPosition] = useState(0);
  const query = typed.trim();
  const search = useInfiniteQuery({
    ...pagesFor("search", { query, ...narrowing }, ({ nextOffset }) =>
      nextOffset ? { offset: nextOffset } : undefined,
    ),
    enabled: query !== "",
    placeholderData: keepPreviousData,
    // No event says that a result is stale, so none is kept.
    gcTime: 0,
  });
  const pages = query ? (search.data?.pages ?? []) : [];
  // A message that arrives between two pages moves the others down, so one may come twice.
  const found = [...new Map(pages.flatMap(({ messages }) => messages).map((it) => [it.id, it])).values()];
  const active = Math.min(position, found.length - 1);
  const nothing = Object.values(narrowing).some(Boolean) ? t.nothingHere : t.nothing;

  function seek(typed: string, narrowing: Narrowing) {
    sought.set({ typed, narrowing });
    setPosition(0);
  }

  function move(step: number) {
    if (active + step < found.length || !search.hasNextPage) {
      setPosition((active + step + found.length) % found.length);
    } else {
      setPosition(found.length);
      void search.fetchNextPage({ cancelRefetch: false });
    }
  }

  function choose(message: Found) {
    onClose();
    jumpToMessage(message.channelId, message.id, message.words);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (isComposing(event.nativeEvent)) return;
    const step = STEPS[event.key];
    const message = found[active];
    if (step && message) move(step);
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
        onChange={(event) => seek(event.target.value, narrowing)}
        onKeyDown={onKeyDown}
      />
      <Filters value={narrowing} onChange={(changed) => seek(typed, changed)} />
      <div className="search-results">
        <div id={id} role="listbox" aria-label={t.results}>
          {found.map((message, index) => (
            <Result
              key={message.id}
              id={`${id}-${index}`}
              message={message}
              active={index === active}
              onChoose={() => choose(message)}
            />
          ))}
        </div>
        {found.length > 0 ? <ShowMore pages={search} /> : <Problem error={search.error} retry={search.refetch} />}
      </div>
      <p className="hint" role="status">
        {found.length > 0 ? t.keys : query && search.isSuccess && !search.isPlaceholderData ? nothing : t.scope}
      </p>
    </Dialog>
  );
}

function Result(props: { id: string; message: Found; active: boolean; onChoose(): void }) {
  const { id, message, active, onChoose } = props;
  const format = useText(formats);
  const author = useAuthorName(message.author, message.channelId);
  const { channel } = useChannel(message.channelId);
  const row = useRef<HTMLButtonElement>(null);
  useEffect(() => {
    if (active) row.current?.scrollIntoView({ block: "nearest" });
  }, [active]);

  // Splitting on a captured pattern puts the matches at the odd places.
  const parts = excerpt({ author: message.author, body: message.excerpt }).split(patternOf(message.words));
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
