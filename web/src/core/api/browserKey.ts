/** The cookie goes to every port of this host, so it counts only with this key, which no other port's pages can read. */
import { createSavedStore } from "../ui/store";

const saved = createSavedStore("browserKey", "", { everyTab: true });

export const browserKey = saved.get;

/** A login link hands the key over in the address, in this tab or later in another. */
export function receiveBrowserKey(): void {
  const given = new URLSearchParams(location.search).get("browserKey");
  if (given) {
    saved.set(given);
    history.replaceState(history.state, "", location.pathname + location.hash);
  }
}
