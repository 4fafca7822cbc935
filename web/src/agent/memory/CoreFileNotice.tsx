import { TriangleAlert } from "lucide-react";
import type { Value } from "../../core/api/types";
import { HostWords } from "../../core/i18n/host";
import { useText } from "../../core/i18n/language";
import { Notice } from "../../core/ui/Feedback";
import { text } from "./text";

/** Says what the prompt lacks of SOUL.md or MEMORY.md, if anything. */
export function CoreFileNotice({ file }: { file?: Value<"memorySummary">["coreFiles"][number] }) {
  const t = useText(text);
  if (!file?.leftOut && !file?.problem) return null;
  return (
    <Notice tone="warning" icon={TriangleAlert}>
      {file.leftOut ? (
        t.leftOut(file.leftOut.characters, file.leftOut.fromLine)
      ) : (
        <>
          {t.unread} <HostWords>{file.problem ?? ""}</HostWords>
        </>
      )}
      {!!file.leftOut?.headings.length && ` ${t.leftOutHeadings(file.leftOut.headings)}`}
    </Notice>
  );
}
