import { ArrowDown, ArrowUp, Eye, EyeOff, GripVertical, SlidersHorizontal, X } from "lucide-react";
import { type ReactNode, useRef, useState } from "react";
import { type Language, language, useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Fold, LazySection } from "../../core/ui/Section";
import { createSavedStore, useStore } from "../../core/ui/store";
import { text as common } from "../../core/ui/text";
import { text } from "./text";

export interface SidebarEntry {
  id: string;
  folded?: Record<Language, string>;
  content: ReactNode;
}

/** Entry ids, for Bots and Groups alike. */
const savedOrder = createSavedStore<string[]>("sidebarOrder", []);
const savedHidden = createSavedStore<string[]>("sidebarHidden", []);
const DRAGGED = "application/x-botharness-sidebar";

/** An entry that was added after the order was saved keeps its usual place. */
function inSavedOrder(entries: SidebarEntry[], order: string[]): SidebarEntry[] {
  const placed = order.flatMap((id) => entries.filter((entry) => entry.id === id));
  return entries.map((entry) => (order.includes(entry.id) && placed.shift()) || entry);
}

export function Sidebar({ entries: usual, onClose }: { entries: SidebarEntry[]; onClose(): void }) {
  const t = useText(text);
  const spoken = useStore(language);
  const { cancel } = useText(common);
  /** While the entries are being arranged: how they stood before. */
  const [before, setBefore] = useState<{ order: string[]; hidden: string[] }>();
  const arranging = before !== undefined;
  const entries = inSavedOrder(usual, useStore(savedOrder));
  const hidden = useStore(savedHidden);
  const ids = entries.map(({ id }) => id);
  const elsewhere = (saved: string[]) => saved.filter((id) => !ids.includes(id));

  /** Puts an entry where another is now. */
  function move(id: string, to: string) {
    const order = ids.filter((each) => each !== id).toSpliced(ids.indexOf(to), 0, id);
    savedOrder.set([...elsewhere(savedOrder.get()), ...order]);
  }

  function putBack() {
    savedOrder.set(before?.order ?? []);
    savedHidden.set(before?.hidden ?? []);
    setBefore(undefined);
  }

  function reset() {
    savedOrder.set(elsewhere(savedOrder.get()));
    savedHidden.set(elsewhere(hidden));
  }

  return (
    <aside className="sidebar" aria-label={t.details}>
      <header className="bar">
        <h2 className="grow">{t.details}</h2>
        <IconButton
          icon={SlidersHorizontal}
          label={t.arrange}
          aria-pressed={arranging}
          onClick={() => setBefore(arranging ? undefined : { order: savedOrder.get(), hidden })}
        />
        <IconButton icon={X} label={t.closeDetails} onClick={onClose} />
      </header>
      <div>
        {entries
          .filter(({ id }) => arranging || !hidden.includes(id))
          .map(({ id, folded, content }) => (
            <Fold
              key={id}
              id={id}
              startsFolded={Boolean(folded)}
              standIn={arranging ? (title) => <Handle id={id} title={title} move={move} /> : undefined}
            >
              {folded ? <LazySection title={folded[spoken]}>{content}</LazySection> : content}
            </Fold>
          ))}
      </div>
      {arranging && (
        <footer className="actions">
          <Button small variant="quiet" onClick={reset}>
            {t.reset}
          </Button>
          <Button small onClick={putBack}>
            {cancel}
          </Button>
          <Button small variant="primary" onClick={() => setBefore(undefined)}>
            {t.done}
          </Button>
        </footer>
      )}
    </aside>
  );
}

/** Stands in for an entry while the sidebar is being arranged. */
function Handle({ id, title, move }: { id: string; title: string; move(id: string, to: string): void }) {
  const t = useText(text);
  const row = useRef<HTMLDivElement>(null);
  const hidden = useStore(savedHidden);
  const isHidden = hidden.includes(id);

  // Some entries draw nothing while they are empty, so only the page knows which one is next.
  function step(by: number) {
    const handles = [...(row.current?.parentElement?.querySelectorAll<HTMLElement>("[data-entry]") ?? [])];
    const next = handles[handles.findIndex(({ dataset }) => dataset.entry === id) + by]?.dataset.entry;
    if (next) move(id, next);
  }

  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the buttons do from the keyboard what dragging does
    <div
      ref={row}
      className="sidebar-handle"
      data-entry={id}
      data-hidden={isHidden}
      draggable
      onDragStart={({ dataTransfer }) => dataTransfer.setData(DRAGGED, id)}
      onDragOver={(event) => event.dataTransfer.types.includes(DRAGGED) && event.preventDefault()}
      onDrop={({ dataTransfer }) => dataTransfer.types.includes(DRAGGED) && move(dataTransfer.getData(DRAGGED), id)}
    >
      <GripVertical />
      <strong className="grow truncate">{title}</strong>
      <IconButton icon={ArrowUp} label={t.moveUp(title)} onClick={() => step(-1)} />
      <IconButton icon={ArrowDown} label={t.moveDown(title)} onClick={() => step(1)} />
      <IconButton
        icon={isHidden ? EyeOff : Eye}
        label={isHidden ? t.show(title) : t.hide(title)}
        onClick={() => savedHidden.set(isHidden ? hidden.filter((each) => each !== id) : [...hidden, id])}
      />
    </div>
  );
}
