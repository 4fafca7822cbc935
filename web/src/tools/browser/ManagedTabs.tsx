import { useState } from "react";
import type { Schemas } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Switch } from "../../core/ui/Switch";
import { LiveView } from "../gui/LiveView";
import { PauseButton, usePaused } from "../gui/PauseButton";
import { AddressBar, Toolbar } from "./Toolbar";
import { text } from "./text";

export function ManagedTabs({ slug, tabs }: { slug: string; tabs: Schemas["BrowserTab"][] }) {
  const t = useText(text);
  const paused = usePaused({ slug, hand: "browser" });
  /** Set while Follow is off. Looking at a tab never changes which one the Bot uses. */
  const [pinned, setPinned] = useState<string>();
  const inOrder = [...tabs].sort((a, b) => Number(b.current) - Number(a.current));
  const held = tabs.find((tab) => tab.id === pinned);
  const shown = held ?? inOrder[0];
  if (!shown) {
    return (
      <>
        <p className="hint">{t.noTabs}</p>
        <AddressBar slug={slug} />
        {paused && <PauseButton slug={slug} hand="browser" />}
      </>
    );
  }
  return (
    <>
      <LiveView
        slug={slug}
        hand="browser"
        view={shown.id}
        label={shown.title || t.untitled}
        toolbar={<Toolbar slug={slug} tab={shown} paused={paused} />}
      />
      <ul className="list">
        {inOrder.map((tab) => (
          <li key={tab.id}>
            <button
              type="button"
              className="browser-tab"
              aria-pressed={tab === shown}
              onClick={() => setPinned(tab.id)}
            >
              <span className="inline">
                <span className="grow truncate">{tab.title || t.untitled}</span>
                {tab.current && tabs.length > 1 && <span className="tag">{t.current}</span>}
              </span>
              <span className="hint truncate">{tab.url}</span>
            </button>
          </li>
        ))}
      </ul>
      <Switch
        label={t.follow}
        hint={t.followHint}
        checked={!held}
        onChange={(on) => setPinned(on ? undefined : shown.id)}
      />
    </>
  );
}
