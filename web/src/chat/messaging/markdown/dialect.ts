/** GitHub's Markdown, less the rules that change ordinary English and Chinese. */
import type { Nodes } from "mdast";
import type { Options } from "react-markdown";
import remarkCjkFriendly from "remark-cjk-friendly/parseOnly";
import remarkCjkStrikethrough from "remark-cjk-friendly-gfm-strikethrough/parseOnly";
import remarkGfm from "remark-gfm";
import type { Processor } from "unified";

const PUNCTUATION = "，。、；：！？（）【】《》「」『』“”…";
/** The parser takes it for a space, which is what ends a bare address. */
const BREAK = "\uFEFF";
const ADDRESS = new RegExp(`((?:https?://|www\\.)[^\\s${PUNCTUATION}]+)([${PUNCTUATION}])?`, "gi");
const ADDED = new RegExp(`${BREAK}(?=[${PUNCTUATION}])`, "g");

function removeBreaks(node: Nodes): void {
  if ("value" in node) node.value = node.value.replace(ADDED, "");
  if ("url" in node) node.url = node.url.replace(ADDED, "");
  if (!("children" in node)) return;
  // Text stays in pieces, since the addresses that the parser missed are then looked for in each piece.
  const pieces = node.children.flatMap((child): Nodes[] =>
    child.type === "text" ? child.value.split(ADDED).map((value) => ({ type: "text", value })) : [child],
  );
  Object.assign(node, { children: pieces });
  pieces.forEach(removeBreaks);
}

/** Chinese has no space after an address, so its punctuation ends one. */
function remarkAddressEnds(this: Processor): void {
  const parse = this.parser;
  const withBreak = (whole: string, address: string, mark?: string) => (mark ? address + BREAK + mark : whole);
  this.parser = parse && ((source, file) => parse(source.replace(ADDRESS, withBreak), file));
  const data = this.data() as { fromMarkdownExtensions?: object[] };
  data.fromMarkdownExtensions = [{ transforms: [removeBreaks] }, ...(data.fromMarkdownExtensions ?? [])];
}

// One tilde is a range or an estimate, as in "3~5 days".
const tildes = { singleTilde: false };

export const dialect: NonNullable<Options["remarkPlugins"]> = [
  [remarkGfm, tildes],
  remarkCjkFriendly,
  [remarkCjkStrikethrough, tildes],
  remarkAddressEnds,
];
