import "./list.css";
import {
  type DragEvent,
  type KeyboardEvent,
  type MouseEvent,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
  useState,
} from "react";
import { showMenu } from "../../app/layout/popups";
import { useText } from "../../core/i18n/language";
import { touchOnly } from "../../core/ui/browser";
import { type Arranged, LOOSE } from "./arrange";
import { ItemView } from "./ItemView";
import { dropOn, type Item, isMovable, PIN_COLUMNS } from "./layout";
import { itemMenu } from "./menus";
import { step } from "./moves";
import { text } from "./text";
import type { Dragging } from "./useDragging";
import type { Selection } from "./useSelection";
import { useViewport } from "./useViewport";

const STEPS: Record<string, number | undefined> = { ArrowUp: -1, ArrowDown: 1, ArrowLeft: -1, ArrowRight: 1 };

interface RosterListProps {
  roster: Arranged;
  items: Item[];
  openId?: string;
  selection: Selection;
  dragging: Dragging;
}

/** Draws only the items near the screen. The list is one tab stop, and the arrow keys move within it. */
export function RosterList({ roster, items, openId, selection, dragging }: RosterListProps) {
  const t = useText(text);
  const help = useId();
  const view = useViewport();
  const { drag, drop } = dragging;
  const [focusedId, setFocusedId] = useState<string>();
  const stops = items.filter(({ kind }) => kind !== "line");
  const active = stops.find(({ id }) => id === focusedId) ?? stops.find(({ id }) => id === openId) ?? stops[0];
  const last = items.at(-1);

  const control = (id = "") =>
    view.ref.current?.querySelector<HTMLElement>(`[data-id="${CSS.escape(id)}"] > :first-child`);
  /** An arrow key's item may not be drawn until it has become the active one. */
  const wantsFocus = useRef(false);
  useLayoutEffect(() => {
    if (wantsFocus.current) control(active?.id)?.focus();
    wantsFocus.current = false;
  });
  useEffect(() => {
    if (openId) control(openId)?.scrollIntoView({ block: "nearest" });
  }, [openId]);

  function onKeyDown(event: KeyboardEvent, item: Item) {
    const { key, altKey, shiftKey } = event;
    const vertical = key === "ArrowUp" || key === "ArrowDown";
    const by = vertical || (item.kind === "pin" && !altKey) ? STEPS[key] : undefined;
    const next = by ? stops[stops.indexOf(item) + by] : key === "Home" ? stops[0] : key === "End" && stops.at(-1);
    if (by && altKey) {
      void step(item.id, item.scope, by).then(() =>
        requestAnimationFrame(() => control(item.id)?.scrollIntoView({ block: "nearest" })),
      );
    } else if (next && next !== item) {
      if (shiftKey) selection.extend(next.id, item.id);
      wantsFocus.current = true;
      setFocusedId(next.id);
    } else if (key === " " && event.target instanceof HTMLAnchorElement) selection.toggle(item.id);
    else if (key === "Escape") selection.clear();
    else return;
    event.preventDefault();
  }

  function onClick(event: MouseEvent, { id }: Item) {
    if (event.shiftKey) selection.extend(id, openId);
    else if (event.ctrlKey || event.metaKey || (touchOnly.get() && selection.entries.length > 0)) selection.toggle(id);
    else return selection.clear();
    event.preventDefault();
  }

  function onDragStart(event: DragEvent, item: Item) {
    const ids = selection.has(item.id) && item.kind !== "heading" ? selection.entries.map(({ id }) => id) : [item.id];
    if (isMovable(item)) dragging.start(event, { item, ids, roster });
    else event.preventDefault();
  }

  // The line goes under a whole section, not under its heading.
  const marked = drop?.after
    ? items.findLast(({ id, scope, kind }) => id === drop.beside || (scope === drop.beside && kind !== "line"))
    : items.find(({ id }) => id === drop?.beside);
  const mark = (item: Item) =>
    item === marked
      ? drop?.after
        ? "after"
        : "before"
      : !drop?.beside && item.id === drop?.scope
        ? "into"
        : undefined;

  return (
    <div
      ref={view.ref}
      className="roster-list"
      tabIndex={-1}
      onScroll={view.onScroll}
      {...dragging.target(() => ({ scope: LOOSE, after: true }))}
    >
      <ul className="list" aria-describedby={help} style={{ height: last && last.top + last.height }}>
        {items
          .filter((item) => view.isNear(item) || [active?.id, openId, drag?.item.id].includes(item.id))
          .map((item) => (
            <li
              key={item.id}
              data-id={item.id}
              data-kind={item.kind}
              data-selected={selection.has(item.id)}
              data-dragged={drag?.ids.includes(item.id)}
              data-drop={mark(item)}
              aria-hidden={item.kind === "line" || undefined}
              draggable={item.kind !== "line" && isMovable(item)}
              style={{ top: item.top, height: item.height, ...(item.kind === "pin" && pinPlace(item.column)) }}
              onFocus={() => setFocusedId(item.id)}
              onKeyDown={(event) => onKeyDown(event, item)}
              onDragStart={(event) => onDragStart(event, item)}
              onDragEnd={dragging.end}
              {...dragging.target((event, dragged) => dropOn(item, along(event, item), dragged))}
            >
              <ItemView
                item={item}
                open={item.id === openId}
                selected={selection.has(item.id)}
                tabIndex={item === active ? 0 : -1}
                onClick={(event) => onClick(event, item)}
                onMenu={(event, name) => showMenu(event, name, itemMenu(roster, item, selection))}
              />
            </li>
          ))}
      </ul>
      <p id={help} hidden>
        {t.keys}
      </p>
    </div>
  );
}

const pinPlace = (column: number) => ({ left: `${(100 * column) / PIN_COLUMNS}%`, width: `${100 / PIN_COLUMNS}%` });

function along({ currentTarget, clientX, clientY }: DragEvent<HTMLElement>, { kind }: Item): number {
  const box = currentTarget.getBoundingClientRect();
  return kind === "pin" ? (clientX - box.left) / box.width : (clientY - box.top) / box.height;
}
