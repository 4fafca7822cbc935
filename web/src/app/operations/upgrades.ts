/** An installed app stays open for weeks and has no reload button, so it follows the Host through upgrades itself. */
import { on } from "../../core/api/stream";

/** Its name holds a hash of the whole build. */
const entryOf = (page: Document) => page.querySelector("script[type=module]")?.getAttribute("src");

async function reloadIfStale(): Promise<void> {
  const html = await fetch("/").then(
    (response) => (response.ok ? response.text() : ""),
    () => "",
  );
  const served = entryOf(new DOMParser().parseFromString(html, "text/html"));
  if (served && served !== entryOf(document)) location.reload();
}

export function reloadAfterUpgrades(): void {
  let run: string | undefined;
  on("activity/snapshot", ({ generation }) => {
    if (run && run !== generation) void reloadIfStale();
    run = generation;
  });
  // The files were replaced under a running Host, and a part that was not loaded yet is gone.
  addEventListener("vite:preloadError", reloadIfStale);
}
