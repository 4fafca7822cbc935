"""Markdown to blocks."""

import re
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from markdown_it import MarkdownIt
from markdown_it.rules_inline.state_inline import Scanned, StateInline
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode
from msgspec.structs import replace

from botharness.im.markdown.blocks import Alignment, Block, Code, Rule, Span, Spans, Table, Text

_STYLES = {"strong": "bold", "em": "italic", "s": "strike"}
_ALIGNMENTS: dict[object, Alignment] = {"text-align:center": "center", "text-align:right": "right"}
# Other schemes act inside a chat app: tg://user mentions somebody.
_LINKABLE = re.compile(r"(https?://[^\s/]|mailto:\S)", re.IGNORECASE)
_LONGEST_URL = 1000
_CJK = re.compile("[\u2e80-\u9fff\uac00-\ud7af\uff00-\uffef]")
_CJK_PUNCTUATION = tuple("，。、；：！？（）【】《》「」『』“”…")
_SCHEME = re.compile(r"https?$")
_AFTER_SCHEME = re.compile(rf"://[^\s<>\[\]`*\\{''.join(_CJK_PUNCTUATION)}]*(?<![_~.,:;!?])(?<!://)")
_PIPE = re.compile(r"(?<!\\)\|")
_LINE_BREAK = re.compile(r"<br\s*/?>")


def _with_cjk_emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark needs a space after `**Note:**`, and Chinese is written without. This only swaps the scanner."""
    if state.pos == 0:
        standard = state.scanDelims

        def scan(start: int, can_split_word: bool) -> Scanned:
            found = standard(start, can_split_word)
            before, after = state.src[start - 1 : start], state.src[start + found.length : start + found.length + 1]
            if can_split_word and before.strip() and after.strip() and _CJK.search(before + after):
                return Scanned(True, True, found.length)
            return found

        state.scanDelims = scan  # type: ignore[assignment,method-assign]
    return False


def _bare_address(state: StateInline, silent: bool) -> bool:
    """Keeps its underscores. One that runs into Chinese punctuation is linked here, as a chat app would take it all."""
    scheme = _SCHEME.search(state.pending[-5:]) if state.src[state.pos] == ":" else None
    found = scheme and _AFTER_SCHEME.match(state.src, state.pos, state.posMax)
    if silent or state.linkLevel or not (scheme and found):
        return False
    if state.src.startswith(_CJK_PUNCTUATION, found.end()):
        state.pending = state.pending.removesuffix(scheme[0])
        state.push("link_open", "a", 1).attrs = {"href": _parser.normalizeLink(scheme[0] + found[0])}
        state.push("text", "", 0).content = scheme[0] + found[0]
        state.push("link_close", "a", -1)
    else:
        state.pending += found[0]
    state.pos = found.end()
    return True


_NESTING = 100
_parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _NESTING}).enable(["table", "strikethrough"])
_parser.inline.ruler.before("text", "cjk_emphasis", _with_cjk_emphasis)
_parser.inline.ruler.after("text", "bare_address", _bare_address)
_parser.parse("Any text")  # It lists its rules on first use, and a second thread would find the list half made.


def parse(markdown: str) -> list[Block]:
    """Raw HTML and each platform's own tags stay literal text."""
    markdown = markdown.replace("\r\n", "\n").replace("\r", "\n")
    tokens = _parser.parse(markdown)
    if (fixed := _keep_extra_cells(markdown, tokens)) != markdown:
        tokens = _parser.parse(fixed)
    nested = (inner for token in tokens for inner in (token, *(token.children or ())))
    # The parser drops what lies deeper than its limit, and a Bot's words must not vanish.
    if all(token.level < _NESTING - 1 for token in nested):
        blocks = list(_blocks(SyntaxTreeNode(tokens), Text(())))
        if any(not isinstance(block, Rule) for block in blocks):
            return blocks
    return [Text((Span(markdown.strip()),))] if markdown.strip() else []


def _keep_extra_cells(markdown: str, tokens: list[Token]) -> str:
    """The parser drops a row's cells past the header's, as a pipe in `a | b` makes. So those pipes are escaped."""
    lines, width = markdown.split("\n"), 0
    for token in tokens:
        if token.type in ("table_open", "th_open"):
            width = width + 1 if token.type == "th_open" else 0
        elif token.type == "tr_open" and token.map and width:
            lines[token.map[0]] = _with_cells(lines[token.map[0]], width)
    return "\n".join(lines)


def _with_cells(row: str, width: int) -> str:
    start = len(row) - len(row.lstrip("> \t")) + 1
    inner = [pipe.start() for pipe in _PIPE.finditer(row, start, len(row.rstrip()) - 1)]
    if len(inner) < width:
        return row
    ticks = accumulate(row.count("`", after, at) for after, at in pairwise([0, *inner]))
    extra = set(inner) - set([at for at, before in zip(inner, ticks, strict=True) if before % 2 == 0][: width - 1])
    return _PIPE.sub(lambda pipe: "\\|" if pipe.start() in extra else "|", row)


def _blocks(parent: SyntaxTreeNode, place: Text) -> Iterator[Block]:
    for node in parent.children:
        match node.type:
            case "paragraph" | "heading":
                spans = _spans(node)
                if any(span.text.strip() for span in spans):
                    yield replace(place, spans=spans, heading=int(node.tag[1]) if node.type == "heading" else 0)
            case "fence" | "code_block" if node.content.strip():
                language = re.match(r"[\w+#-]{0,30}", node.info.strip())
                yield Code(node.content.strip("\n"), language[0] if language else "")
            case "blockquote":
                yield from _blocks(node, replace(place, quoted=True))
            case "bullet_list" | "ordered_list":
                for number, item in enumerate(node.children, int(node.attrs.get("start", 1))):
                    marker = f"{number}." if node.type == "ordered_list" else "•"
                    yield from _item(item, replace(place, depth=place.depth + 1), marker)
            case "table":
                rows = [row.children for section in node.children for row in section.children]
                align = tuple(_ALIGNMENTS.get(cell.attrs.get("style"), "left") for cell in rows[0])
                yield Table(tuple(tuple(_cell(cell) for cell in row) for row in rows), align)
            case "hr":
                yield Rule()


def _item(item: SyntaxTreeNode, place: Text, marker: str) -> list[Block]:
    match list(_blocks(item, place)):
        case [Text(depth=place.depth) as first, *rest]:
            return [replace(first, marker=marker), *rest]
        case blocks:
            return [replace(place, spans=(Span(" "),), marker=marker), *blocks]


def _cell(cell: SyntaxTreeNode) -> Spans:
    """A cell has no way to break a line but the HTML tag."""
    return tuple(span if span.code else replace(span, text=_LINE_BREAK.sub("\n", span.text)) for span in _spans(cell))


def _spans(node: SyntaxTreeNode) -> Spans:
    runs = groupby((span for span in _inline(node, Span("")) if span.text), lambda span: replace(span, text=""))
    return tuple(replace(style, text="".join(span.text for span in run)) for style, run in runs)


def _inline(parent: SyntaxTreeNode, style: Span) -> Iterator[Span]:
    for node in parent.children:
        match node.type:
            case "text" | "text_special":
                yield replace(style, text=node.content)
            case "code_inline":
                yield replace(style, text=node.content, code=True)
            case "softbreak" | "hardbreak":
                yield replace(style, text="\n")
            case "link" | "image":
                yield from _link(node, style)
            case kind:
                yield from _inline(node, replace(style, **{_STYLES[kind]: True}) if kind in _STYLES else style)


def _link(node: SyntaxTreeNode, style: Span) -> Iterator[Span]:
    url = str(node.attrs.get("href") or node.attrs.get("src") or "")
    linkable = _LINKABLE.match(url) and len(url) <= _LONGEST_URL
    style = replace(style, url=url) if linkable else style
    label = list(_inline(node, style))
    shown = "".join(span.text for span in label)
    if not shown.strip():
        yield replace(style, text=url)
        return
    yield from label
    if not linkable and (address := _parser.normalizeLinkText(url)) not in ("", shown):
        yield replace(style, text=f" ({address})")
