/** Puts elements, such as mentions, in place of spans of a Markdown source. */
import type { Element, ElementContent, Root } from "hast";
import type { ReactNode } from "react";

export interface Inset {
  start: number;
  end: number;
  node: ReactNode;
  /** Stands for it in code and in links, where an element cannot go. */
  text: string;
}

// A span goes through the parser as a token, since its own text might hold Markdown. No Bot can guess the token.
const MARK = `inset${crypto.getRandomValues(new Uint32Array(2)).join("")}n`;
const TOKEN = new RegExp(`${MARK}(\\d+)n`, "g");

export function withTokens(source: string, insets: Inset[]): string {
  return insets
    .map((inset, index) => ({ ...inset, index }))
    .sort((a, b) => b.start - a.start)
    .reduce((text, { start, end, index }) => `${text.slice(0, start)}${MARK}${index}n${text.slice(end)}`, source);
}

/** A rehype plugin that turns each token into a `slot` element, named by its inset's index. */
export function rehypeInsets(insets: Inset[]) {
  const spelled = (text: string) => text.replace(TOKEN, (_, index) => insets[index]?.text ?? "");

  function visit(parent: Root | Element, literal: boolean) {
    parent.children = (parent.children as ElementContent[]).flatMap((child): ElementContent[] => {
      if (child.type === "element") {
        for (const [name, value] of Object.entries(child.properties)) {
          if (typeof value === "string") child.properties[name] = spelled(value);
        }
        visit(child, literal || child.tagName === "code" || child.tagName === "a");
        return [child];
      }
      if (!("value" in child)) return [child];
      if (literal || child.type !== "text") return [{ ...child, value: spelled(child.value) }];
      // Splitting on a captured pattern puts the indexes at the odd places.
      return child.value
        .split(TOKEN)
        .map((part, place) =>
          place % 2
            ? { type: "element", tagName: "slot", properties: { name: part }, children: [] }
            : { type: "text", value: part },
        );
    });
  }
  return (tree: Root) => visit(tree, false);
}
