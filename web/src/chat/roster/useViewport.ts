import { useLayoutEffect, useRef, useState } from "react";
import type { Item } from "./layout";

/** Drawn beyond each edge. The view is rounded to it too, so that most scroll events draw nothing. */
const MARGIN = 200;

/** Which items of a scrolling list are near the screen. */
export function useViewport() {
  const ref = useRef<HTMLDivElement>(null);
  const [top, setTop] = useState(0);
  const [height, setHeight] = useState(innerHeight);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(() => setHeight(ref.current?.clientHeight ?? 0));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return {
    ref,
    onScroll: () => setTop(Math.floor((ref.current?.scrollTop ?? 0) / MARGIN) * MARGIN),
    isNear: (item: Item) => item.top + item.height > top - MARGIN && item.top < top + height + 2 * MARGIN,
  };
}
