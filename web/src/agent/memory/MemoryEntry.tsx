import "./entry.css";
import { FolderGit2, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useRead } from "../../core/api/queries";
import type { Bot } from "../../core/api/types";
import { useText } from "../../core/i18n/language";
import { Button, IconButton } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { lazy } from "../../core/ui/lazy";
import { Section } from "../../core/ui/Section";
import { CoreFileNotice } from "./CoreFileNotice";
import { text } from "./text";

const MemoryDialog = lazy(() => import("./MemoryDialog"));

export function MemoryEntry({ bot }: { bot: Bot }) {
  const t = useText(text);
  const { data, error, refetch } = useRead("memorySummary", { slug: bot.slug });
  const [opened, setOpened] = useState<{ path?: string }>();
  const isCut = data?.coreFiles.some((file) => file.leftOut || file.problem);
  const action = (
    <div className="inline">
      {isCut && <TriangleAlert className="memory-alert" role="img" aria-hidden={false} aria-label={t.notAllRead} />}
      <IconButton icon={FolderGit2} label={t.open} onClick={() => setOpened({})} />
    </div>
  );
  return (
    <Section title={t.memory} action={action}>
      {!data && <Loading error={error} retry={refetch} />}
      {data?.coreFiles.map((file) => (
        <div key={file.name} className="core-file">
          <button type="button" onClick={() => setOpened({ path: file.name })}>
            <span className="grow">{file.name}</span>
            <span className="hint">{t.used(file.characters, file.budget)}</span>
            <span className="core-file-bar" data-tone={file.leftOut ? "warning" : "info"}>
              <span style={{ width: `${Math.min(100, (100 * file.characters) / file.budget)}%` }} />
            </span>
          </button>
          <CoreFileNotice file={file} />
        </div>
      ))}
      <p className="hint">{t.hint(bot.displayName)}</p>
      <Button small onClick={() => setOpened({})}>
        {t.browse}
      </Button>
      {opened && <MemoryDialog bot={bot} path={opened.path} onClose={() => setOpened(undefined)} />}
    </Section>
  );
}
