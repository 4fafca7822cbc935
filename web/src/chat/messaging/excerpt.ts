import type { Author, Message } from "../../core/api/types";

const LENGTH = 200;

/** The Host turns a chat app's own formatting into Markdown. */
export const writesMarkdown = ({ kind }: Author) => kind === "bot" || kind === "bridged";

/** The start of a message on one line, for previews and quotes. The commonest Markdown marks are left out. */
export function excerpt({ author, body, attachments }: Pick<Message, "author" | "body" | "attachments">): string {
  if (!body && attachments) return attachments.map(({ name }) => name).join(", ");
  const start = body.slice(0, LENGTH);
  const plain = writesMarkdown(author)
    ? start.replace(/!?\[([^\]]*)\]\([^)]*\)/g, "$1").replace(/^(```\w*|#+ |> |[-*] )|\*\*|`/gm, "")
    : start;
  return plain.replace(/\s+/g, " ").trim();
}
