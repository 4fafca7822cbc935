import { useEffect } from "react";
import { call } from "../../core/api/client";
import { pageVisible } from "../../core/ui/browser";
import { useStore } from "../../core/ui/store";

/** Tells the Host which items of the Inbox are on this screen, so that it pushes them to no device. */
export function useShown(items: { id: string }[]): void {
  const visible = useStore(pageVisible);
  const ids = JSON.stringify(items.map(({ id }) => id));
  useEffect(() => {
    if (visible && ids !== "[]") call("pushSkip", { itemIds: JSON.parse(ids) }).catch(() => {});
  }, [visible, ids]);
}
