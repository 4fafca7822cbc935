import { PanelRight } from "lucide-react";
import { useEffect, useState } from "react";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { watchMedia } from "../../core/ui/browser";
import { Dialog, openDialogs } from "../../core/ui/Dialog";
import { createSavedStore, useStore } from "../../core/ui/store";
import { route } from "./route";
import { Sidebar, type SidebarEntry } from "./Sidebar";
import { text } from "./text";

const sidebarFits = watchMedia("(width >= 1080px)");
const sidebarWanted = createSavedStore("sidebar", true);

/** It waits for dialogs to close: moving the sidebar would discard one that it opened, with what was typed there. */
function useDocked(): boolean {
  const fits = useStore(sidebarFits);
  const waits = useStore(openDialogs) > 0;
  const [docked, setDocked] = useState(fits);
  if (!waits && docked !== fits) setDocked(fits);
  return docked;
}

/** A Channel's sidebar, as a column or a sheet, and the button that shows it. */
export function useDetails(entries: SidebarEntry[]) {
  const t = useText(text);
  const docked = useDocked();
  const wanted = useStore(sidebarWanted);
  const [sheetOpen, setSheetOpen] = useState(false);
  const [shown, setShown] = docked ? [wanted, sidebarWanted.set] : [sheetOpen, setSheetOpen];
  // On a narrow screen, a link in the sheet leads to something behind it.
  useEffect(() => route.subscribe(() => setSheetOpen(false)), []);

  if (entries.length === 0) return {};
  const sidebar = <Sidebar entries={entries} onClose={() => setShown(false)} />;
  return {
    toggle: <IconButton icon={PanelRight} label={t.details} aria-expanded={shown} onClick={() => setShown(!shown)} />,
    details:
      shown &&
      (docked ? (
        <div className="column-right">{sidebar}</div>
      ) : (
        <Dialog title={t.details} shape="right" onClose={() => setShown(false)}>
          {sidebar}
        </Dialog>
      )),
  };
}
