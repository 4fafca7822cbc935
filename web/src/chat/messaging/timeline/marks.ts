/** The words that a search found, marked without changing the elements that React owns. */

const NAME = "found";
/** A letter of a script that puts spaces between its words. */
const SPACED = String.raw`[\p{Cased}\p{N}]`;

/** Matches any of the words, where it does not start inside another. It captures the match. */
export function patternOf(words: string[]): RegExp {
  const escaped = words.filter(Boolean).map((word) => word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  return new RegExp(`(?<!${SPACED}(?=${SPACED}))(${escaped.join("|") || "(?!)"})`, "giu");
}

function rangesOf(root: Element, words: string[]): Range[] {
  const pattern = patternOf(words);
  const ranges: Range[] = [];
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    for (const { index, 0: word } of (node as Text).data.matchAll(pattern)) {
      const range = new Range();
      range.setStart(node, index);
      range.setEnd(node, index + word.length);
      ranges.push(range);
    }
  }
  return ranges;
}

/** Keeps them marked, as Markdown and code colours arrive, until the returned function is called. */
export function markWords(root: Element, words: string[]): () => void {
  function mark() {
    const highlight = new Highlight();
    for (const range of rangesOf(root, words)) highlight.add(range);
    CSS.highlights.set(NAME, highlight);
  }
  if (!CSS.highlights) return () => {};
  const observer = new MutationObserver(mark);
  observer.observe(root, { childList: true, characterData: true, subtree: true });
  mark();
  return () => {
    observer.disconnect();
    CSS.highlights.delete(NAME);
  };
}

/** Scrolls to the longest of them, which is the least likely to be all over the text. */
export function revealWords(root: Element, words: string[]): void {
  const [range] = words.toSorted((a, b) => b.length - a.length).flatMap((word) => rangesOf(root, [word]));
  if (!range) return;
  // `scrollIntoView` takes only an element, and one paragraph may fill several screens.
  for (let pane = range.startContainer.parentElement; pane; pane = pane.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(pane).overflow)) continue;
    const [word, view] = [range.getBoundingClientRect(), pane.getBoundingClientRect()];
    if (word.top < view.top || word.bottom > view.bottom) pane.scrollTop += word.top - view.top - view.height / 2;
    if (word.left < view.left || word.right > view.right) pane.scrollLeft += word.left - view.left - view.width / 2;
  }
}
