import { TextCursorInput, Trash2 } from "lucide-react";
import { useState } from "react";
import { NameDialog } from "../../app/layout/NameDialog";
import { call } from "../../core/api/client";
import { useText } from "../../core/i18n/language";
import { IconButton } from "../../core/ui/Button";
import { Confirm } from "../../core/ui/Confirm";
import { text } from "./dialogText";

interface FileActionsProps {
  slug: string;
  path: string;
  /** It is one of those that the Bot always has in mind. */
  isCore: boolean;
  /** Without a path, it was deleted. */
  onMoved(path?: string): void;
}

export function FileActions({ slug, path, isCore, onMoved }: FileActionsProps) {
  const t = useText(text);
  const [asking, setAsking] = useState<"rename" | "delete">();
  const close = () => setAsking(undefined);
  const warning = isCore ? ` ${t.coreWarning}` : "";
  return (
    <>
      <IconButton icon={TextCursorInput} label={t.rename} onClick={() => setAsking("rename")} />
      <IconButton icon={Trash2} label={t.delete} onClick={() => setAsking("delete")} />
      {asking === "rename" && (
        <NameDialog
          title={t.rename}
          name={path}
          hint={t.renameHint + warning}
          maxLength={1000}
          save={(newPath) => call("memoryRename", { slug, path, newPath }).then(() => onMoved(newPath))}
          onClose={close}
        />
      )}
      {asking === "delete" && (
        <Confirm
          title={t.deleteTitle(path)}
          detail={t.deleteDetail + warning}
          action={t.delete}
          run={() => call("memoryDelete", { slug, path }).then(() => onMoved())}
          onClose={close}
        />
      )}
    </>
  );
}
