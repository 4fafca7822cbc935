import "./document.css";
import { RichText } from "../../chat/messaging/markdown/RichText";

/** Markdown, with its front matter as written. */
export function Document({ source }: { source: string }) {
  const head = /^---[ \t]*\n([\s\S]*?)\n---[ \t]*(?:\n|$)/.exec(source);
  return (
    <>
      {head && <pre className="front-matter">{head[1]}</pre>}
      <RichText source={source.slice(head?.[0].length)} />
    </>
  );
}
