import "./memory.css";
import { TriangleAlert } from "lucide-react";
import { useRef, useState } from "react";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Dialog } from "../../core/ui/Dialog";
import { Notice } from "../../core/ui/Feedback";
import { Changes } from "./Changes";
import { Checkpoints } from "./Checkpoints";
import { text } from "./dialogText";
import { Files } from "./Files";
import { History } from "./History";
import { Unsaved } from "./unsaved";

const TABS = ["files", "changes", "history", "checkpoints"] as const;

export default function MemoryDialog({ bot, path, onClose }: { bot: Bot; path?: string; onClose(): void }) {
  const t = useText(text);
  const { slug } = bot;
  const [tab, setTab] = useState<(typeof TABS)[number]>("files");
  const isUnsaved = useRef(false);
  const [held, setHeld] = useState<() => void>();
  const [unsaved] = useState<Unsaved>(() => ({
    set(value) {
      isUnsaved.current = value;
      if (!value) setHeld(undefined);
    },
    guard: (leave) => (isUnsaved.current ? setHeld(() => leave) : leave()),
  }));
  // Escape in a file's menu closes only that menu.
  const close = () => document.querySelector(".memory :popover-open") || unsaved.guard(onClose);
  return (
    <Dialog title={t.title(bot.displayName)} shape="wide" onClose={close}>
      <div className="memory">
        <nav className="memory-tabs">
          {TABS.map((each) => (
            <button
              key={each}
              type="button"
              aria-current={each === tab}
              onClick={() => each === tab || unsaved.guard(() => setTab(each))}
            >
              {t.tabs[each]}
            </button>
          ))}
        </nav>
        {held && (
          <Notice
            tone="warning"
            icon={TriangleAlert}
            action={
              <Button small onClick={held}>
                {t.discard}
              </Button>
            }
          >
            {t.unsaved}
          </Notice>
        )}
        <Unsaved value={unsaved}>
          {tab === "files" && <Files bot={bot} first={path} />}
          {tab === "changes" && (
            <div className="memory-detail">
              <Changes of={{ slug }} none={t.allCommitted} />
            </div>
          )}
          {tab === "history" && <History slug={slug} />}
          {tab === "checkpoints" && <Checkpoints slug={slug} />}
        </Unsaved>
      </div>
    </Dialog>
  );
}
