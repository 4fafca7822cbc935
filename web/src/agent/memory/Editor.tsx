import { useMutation } from "@tanstack/react-query";
import { TriangleAlert } from "lucide-react";
import { useContext, useEffect, useEffectEvent, useState } from "react";
import { holdRoute } from "../../app/layout/route";
import { call, Refused } from "../../core/api/client";
import { refresh } from "../../core/api/queries";
import { useText } from "../../core/i18n/language";
import { Button } from "../../core/ui/Button";
import { Notice, Problem } from "../../core/ui/Feedback";
import { text } from "./dialogText";
import { Unsaved } from "./unsaved";

export interface Opened {
  path: string;
  text?: string | null;
  head: string | null;
  version: string | null;
}

interface EditorProps {
  slug: string;
  /** Left out for a new file. */
  opened?: Opened;
  onSaved(path: string): void;
  onCancel(): void;
}

export function Editor({ slug, opened, onSaved, onCancel }: EditorProps) {
  const t = useText(text);
  const unsaved = useContext(Unsaved);
  const [name, setName] = useState("");
  const [body, setBody] = useState(opened?.text ?? "");
  const [theirs, setTheirs] = useState<Opened>();
  const path = opened?.path ?? name.trim();
  const isChanged = body !== (opened?.text ?? "");

  const askToLeave = useEffectEvent((leave: () => void) =>
    unsaved.guard(() => {
      onCancel();
      leave();
    }),
  );

  useEffect(() => {
    if (!isChanged) return;
    const warn = (event: Event) => event.preventDefault();
    unsaved.set(true);
    addEventListener("beforeunload", warn);
    const release = holdRoute((leave) => askToLeave(leave));
    return () => {
      release();
      unsaved.set(false);
      removeEventListener("beforeunload", warn);
    };
  }, [isChanged, unsaved]);

  async function save() {
    const base = theirs ?? opened;
    try {
      await call("memorySave", { slug, path, body, expectedHead: base?.head, expectedVersion: base?.version });
    } catch (error) {
      if (!(error instanceof Refused && error.code === "memory-changed")) throw error;
      const gone = { head: null, version: null };
      return setTheirs({ path, ...(await call("memoryFile", { slug, path }).catch(() => gone)) });
    }
    await refresh("memoryFile", { slug, path });
    onSaved(path);
  }
  const saving = useMutation({ mutationFn: save });

  return (
    <form
      className="memory-editor"
      onSubmit={(event) => {
        event.preventDefault();
        saving.mutate();
      }}
    >
      {opened ? (
        <h3>{path}</h3>
      ) : (
        <input
          className="input"
          // biome-ignore lint/a11y/noAutofocus: it follows a click on New file
          autoFocus
          aria-label={t.fileName}
          placeholder={t.fileNameExample}
          value={name}
          onChange={(event) => setName(event.target.value)}
        />
      )}
      <textarea
        className="input"
        // biome-ignore lint/a11y/noAutofocus: it takes the place of the Edit button
        autoFocus={!!opened}
        aria-label={t.content}
        spellCheck={false}
        value={body}
        onChange={(event) => setBody(event.target.value)}
      />
      {theirs && (
        <Notice tone="warning" icon={TriangleAlert}>
          {t.conflict}
          {theirs.version !== opened?.version && (
            <details open>
              <summary>{t.theirs}</summary>
              <pre>{theirs.text}</pre>
            </details>
          )}
        </Notice>
      )}
      <Problem error={saving.error} />
      <div className="actions">
        <Button onClick={() => unsaved.guard(onCancel)}>{t.cancel}</Button>
        <Button type="submit" variant="primary" busy={saving.isPending} disabled={!path}>
          {theirs ? t.overwrite : t.save}
        </Button>
      </div>
    </form>
  );
}
