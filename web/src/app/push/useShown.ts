import { useEffect } from "react";
import { call } from "../../core/api/client";
import { pageVisible } from "../../core/ui/browser";
import { useStore } from "../../core/ui/store";

/** Tells the Host which actions are on this screen, so that it pushes them to no device. */
export function useShown(items: { id: string; action?: unknown }[]): void {
  const visible = useStore(pageVisible);
  const ids = JSON.stringify(items.flatMap(({ id, action }) => (action ? id : [])));
  useEffect(() => {
    if (visible && ids !== "[]") call("pushSkip", { itemIds: JSON.parse(ids) }).catch(() => {});
  }, [visible, ids]);
}
