import "./markdown.css";
import { ImageOff } from "lucide-react";
import { createContext, memo, type ReactNode, useContext } from "react";
import ReactMarkdown, { type Components, type Options } from "react-markdown";
import remarkBreaks from "remark-breaks";
import { CodeBlock } from "./CodeBlock";
import { dialect } from "./dialect";
import { type Inset, rehypeInsets, withTokens } from "./insets";

const plugins = [...dialect, remarkBreaks];

/** Only absolute web and mail addresses. A relative one would point into the Host, with the person's cookie. */
const safeUrl = (url: string) => (/^(https?:\/\/|mailto:)/i.test(url) ? url : undefined);

function Link({ href, children }: { href?: string; children?: ReactNode }) {
  if (!href) return children;
  return (
    <a href={href} title={href} target="_blank" rel="noopener noreferrer">
      {children}
    </a>
  );
}

const Insets = createContext<Inset[]>([]);

function Slot({ name }: { name?: string }) {
  return useContext(Insets)[Number(name)]?.node;
}

const components: Components = {
  a: Link,
  slot: Slot,
  // Loading an image would let a manipulated Bot send data out in its address, with no click.
  img: ({ src, alt }) => (
    <Link href={src}>
      <ImageOff /> {alt || src}
    </Link>
  ),
  input: ({ checked }) => (checked ? "☑" : "☐"),
  pre({ node }) {
    const code = node?.children[0];
    if (code?.type !== "element") return null;
    const source = code.children.map((child) => (child.type === "text" ? child.value : "")).join("");
    const language = /language-([^\s,]+)/.exec(String(code.properties.className))?.[1];
    return <CodeBlock source={source.replace(/\n$/, "")} language={language} />;
  },
};

/** A file is wrapped by its editor and often laid out in HTML, and its links are relative to its own address. */
const asFileAt = (base: string): Options => ({
  remarkPlugins: dialect,
  skipHtml: true,
  urlTransform: (url) => (URL.canParse(url, base) ? safeUrl(new URL(url, base).href) : undefined),
});

export interface MarkdownProps {
  source: string;
  base?: string;
  insets?: Inset[];
}

/** Raw HTML in a message is shown as text. With `base`, the source is a file at that address, such as a README. */
export default memo(function Markdown({ source, base, insets = [] }: MarkdownProps) {
  return (
    <div className="markdown" dir="auto">
      <Insets value={insets}>
        <ReactMarkdown
          rehypePlugins={insets.length > 0 ? [[rehypeInsets, insets]] : undefined}
          remarkPlugins={plugins}
          components={components}
          urlTransform={safeUrl}
          {...(base && asFileAt(base))}
        >
          {withTokens(source, insets)}
        </ReactMarkdown>
      </Insets>
    </div>
  );
});
