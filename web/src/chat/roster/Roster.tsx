import "./roster.css";
import { ListFilter, PanelLeftClose, PanelLeftOpen, Pin, Plus, Search, Settings, X } from "lucide-react";
import { type KeyboardEvent, useMemo, useState } from "react";
import { rosterActions } from "../../app/layout/features";
import { showMenu } from "../../app/layout/popups";
import { openSettings } from "../../app/settings/preferences";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { isComposing } from "../../core/ui/browser";
import logo from "../../core/ui/logo.svg";
import { useStore } from "../../core/ui/store";
import { type Arranged, PINNED } from "./arrange";
import { addressOf, useRoster } from "./entries";
import { foundLayout, listLayout, railLayout } from "./layout";
import { newMenu, placeMenu, viewMenu } from "./menus";
import { announcement } from "./moves";
import { PageLinks } from "./PageLinks";
import { collapsed, folds } from "./preferences";
import { RosterList } from "./RosterList";
import { text } from "./text";
import { useDragging } from "./useDragging";
import { useSelection } from "./useSelection";

interface RosterProps {
  openId?: string;
  /** Beside the page, where it can collapse to a rail, rather than in a drawer. */
  docked: boolean;
}

export function Roster(props: RosterProps) {
  const roster = useRoster();
  return roster && <Loaded {...props} live={roster} />;
}

function Loaded({ live, openId, docked }: RosterProps & { live: Arranged }) {
  const t = useText(text);
  const rail = useStore(collapsed) && docked;
  const folded = useStore(folds);
  const [query, setQuery] = useState("");
  const sought = rail ? "" : query.trim().toLowerCase();
  const dragging = useDragging();
  const roster = dragging.drag?.roster ?? live;
  const items = useMemo(
    () => (rail ? railLayout(roster) : sought ? foundLayout(roster, sought) : listLayout(roster, folded)),
    [rail, roster, sought, folded],
  );
  const selection = useSelection(roster, items);

  function openFirstMatch(event: KeyboardEvent) {
    const first = items[0];
    if (event.key !== "Enter" || isComposing(event.nativeEvent) || !sought || first?.kind !== "row") return;
    location.assign(addressOf(first.entry));
    setQuery("");
  }

  return (
    <nav className="roster" aria-label={t.bots} data-rail={rail}>
      <header className="bar">
        <img src={logo} alt="" width={24} height={24} />
        {!rail && <h2 className="grow">BotHarness</h2>}
        {rosterActions().map((Action, index) => (
          <Action key={index} />
        ))}
        <IconButton
          icon={Plus}
          label={t.create}
          aria-haspopup="menu"
          onClick={(event) => showMenu(event, t.create, newMenu())}
        />
      </header>
      <PageLinks place="top" />
      {!rail && (
        <div className="roster-tools">
          <label className="roster-search inline grow">
            <Search />
            <input
              type="search"
              aria-label={t.find}
              placeholder={t.find}
              value={query}
              onChange={(event) => setQuery(event.target.value)}
              onKeyDown={openFirstMatch}
            />
          </label>
          <IconButton
            icon={ListFilter}
            label={t.view}
            aria-haspopup="menu"
            onClick={(event) => showMenu(event, t.view, viewMenu(roster))}
          />
          {dragging.drag && dragging.drag.item.kind !== "heading" && roster.pinned.length === 0 && (
            <div
              className="roster-pin-zone"
              data-over={dragging.drop?.scope === PINNED}
              {...dragging.target(() => ({ scope: PINNED, after: true }))}
            >
              <Pin /> {t.dropToPin}
            </div>
          )}
        </div>
      )}
      {sought && items.length === 0 && <p className="hint">{t.noMatch}</p>}
      <RosterList roster={roster} items={items} openId={openId} selection={selection} dragging={dragging} />
      {selection.entries.length > 0 && !rail && (
        <div className="roster-selection inline">
          <strong className="grow" role="status">
            {t.selectedCount(selection.entries.length)}
          </strong>
          <Button
            small
            aria-haspopup="menu"
            onClick={(event) => showMenu(event, t.actions, placeMenu(roster, selection.entries, selection.clear))}
          >
            {t.actions}
          </Button>
          <IconButton icon={X} label={t.clearSelection} onClick={selection.clear} />
        </div>
      )}
      <PageLinks place="foot" />
      <footer>
        <button type="button" className="roster-link" title={t.settings} onClick={() => openSettings.set("model")}>
          <Settings />
          <span className="grow">{t.settings}</span>
        </button>
        {docked && (
          <IconButton
            icon={rail ? PanelLeftOpen : PanelLeftClose}
            label={rail ? t.expand : t.collapse}
            onClick={() => collapsed.set(!rail)}
          />
        )}
      </footer>
      <div className="visually-hidden" aria-live="polite">
        {useStore(announcement)}
      </div>
    </nav>
  );
}
