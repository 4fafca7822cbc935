/** The cookie goes to every port of this host, so it counts only with this key, which no other port's pages can read. */
import { createSavedStore } from "../ui/store";

const saved = createSavedStore("browserKey", "", { everyTab: true });

export const browserKey = saved.get;

/** Whether this page was opened by a login link that no longer works. */
export const cameBySpentLink = new URLSearchParams(location.search).get("link") === "spent";

/** A login link hands the key over in the address, in this tab or later in another. */
export function receiveBrowserKey(): void {
  const given = new URLSearchParams(location.search).get("browserKey");
  if (given) saved.set(given);
  if (given || cameBySpentLink) history.replaceState(history.state, "", location.pathname + location.hash);
}
