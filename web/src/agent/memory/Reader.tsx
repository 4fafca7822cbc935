import { Pencil } from "lucide-react";
import { useState } from "react";
import { FileMenu } from "../../chat/attachments/FileMenu";
import { memoryFileAddress } from "../../chat/attachments/transfer";
import { Refused } from "../../core/api/client";
import { useRead } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Loading } from "../../core/ui/Feedback";
import { CoreFileNotice } from "./CoreFileNotice";
import { Document } from "./Document";
import { text } from "./dialogText";
import { Editor, type Opened } from "./Editor";
import { FileActions } from "./FileActions";
import { useLive } from "./useLive";

export function Reader({ slug, path, onMoved }: { slug: string; path: string; onMoved(path?: string): void }) {
  const t = useText(text);
  const { data, error, refetch } = useLive("memoryFile", { slug, path });
  const coreFile = useRead("memorySummary", { slug }).data?.coreFiles.find((file) => file.name === path);
  const [editing, setEditing] = useState<Opened>();
  const stop = () => setEditing(undefined);
  if (editing) return <Editor slug={slug} opened={editing} onSaved={stop} onCancel={stop} />;

  // To the Bot a missing MEMORY.md is an empty one, and saving makes it.
  const isMissing = coreFile && error instanceof Refused && error.code === "not-found";
  const file = isMissing ? { head: null, version: null, text: "", problem: null } : error ? undefined : data;
  const source = file?.text;
  return (
    <>
      <header className="inline">
        <h3 className="grow">{path}</h3>
        {file && typeof source === "string" && (
          <Button small icon={Pencil} onClick={() => setEditing({ ...file, path, text: source })}>
            {t.edit}
          </Button>
        )}
        {!isMissing && <FileActions slug={slug} path={path} isCore={Boolean(coreFile)} onMoved={onMoved} />}
        <FileMenu target={{ kind: "memory", slug, path }} name={path} download={memoryFileAddress(slug, path)} />
      </header>
      <CoreFileNotice file={coreFile} />
      {!file && <Loading error={error} retry={refetch} />}
      {file?.problem && <p className="memory-empty">{t.problems[file.problem]}</p>}
      {source === "" && <p className="memory-empty">{t.emptyFile}</p>}
      {source && (/\.(md|markdown)$/i.test(path) ? <Document source={source} /> : <pre>{source}</pre>)}
    </>
  );
}
