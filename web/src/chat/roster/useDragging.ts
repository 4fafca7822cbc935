import { type DragEvent, useState } from "react";
import type { Arranged, Drop } from "./arrange";
import type { Item } from "./layout";
import { moveTo } from "./moves";

export type Dragging = ReturnType<typeof useDragging>;

/** A drag in progress. It stays in this window: the Host hears only of the drop. */
export function useDragging() {
  /** `roster` is held as it was, so that arriving messages do not move the rows under the pointer. */
  const [drag, setDrag] = useState<{ item: Item; ids: string[]; roster: Arranged }>();
  const [drop, setDrop] = useState<Drop>();

  function end() {
    setDrag(undefined);
    setDrop(undefined);
  }

  return {
    drag,
    drop,
    end,
    start(event: DragEvent, started: NonNullable<typeof drag>) {
      // A link would otherwise carry its address into whatever it is dropped on.
      event.dataTransfer.clearData();
      event.dataTransfer.setData("application/x-botharness-roster", started.item.id);
      event.dataTransfer.effectAllowed = "move";
      setDrag(started);
    },
    /** The handlers of an element that takes drops at the place that `locate` gives. */
    target(locate: (event: DragEvent<HTMLElement>, dragged: Item) => Drop | undefined) {
      if (!drag) return undefined;
      const over = (event: DragEvent<HTMLElement>) => {
        const place = locate(event, drag.item);
        event.stopPropagation();
        if (place) event.preventDefault();
        setDrop((old) => (JSON.stringify(old) === JSON.stringify(place) ? old : place));
        return place;
      };
      return {
        onDragEnter: over,
        onDragOver: over,
        onDragLeave({ currentTarget, relatedTarget }: DragEvent) {
          if (!currentTarget.closest("nav")?.contains(relatedTarget as Node | null)) setDrop(undefined);
        },
        onDrop(event: DragEvent<HTMLElement>) {
          const place = over(event);
          if (place) void moveTo(drag.ids, place);
          end();
        },
      };
    },
  };
}
