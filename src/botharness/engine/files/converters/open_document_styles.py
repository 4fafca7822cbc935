"""Which cells of an OpenDocument sheet have a number format that matters, or are struck out."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from html import unescape

from botharness.engine.files.converters.cells import Formatting, Rows, Run, Style
from botharness.engine.files.converters.number_formats import number_format
from botharness.engine.files.converters.open_document import is_struck
from botharness.engine.files.converters.packages import Node, Package, parsed

_CELL = re.compile(rb"<table:(?:covered-)?table-cell([^>]*)>")
#: Without these, most rows have the same tags, which are then looked at once. Two searches are faster than one.
_VALUE, _FORMULA = re.compile(rb'value="(?<=[:-]value=")[^"<]*"'), re.compile(rb'table:formula="[^"<]*"')
_MARKUP = re.compile(r"(<[^>]*>)")
#: Stands for a currency that the format leaves to each cell.
_OWN_CURRENCY = "[$¤]"


class OpenDocumentStyles:
    def __init__(self, package: Package, source: bytes) -> None:
        head, body, _ = source.partition(b"<office:body")
        roots = [package.xml("styles.xml"), parsed(head + b"</office:document-content>" * bool(body))]
        every = [each for root in roots for part in root if part.tag.endswith("styles") for each in part]
        self._named = {each.get("name", ""): each for each in every if each.get("family") in ("table-cell", "text")}
        self._formats = {each.get("name", ""): each for each in every if each.tag.endswith("-style")}
        self._source = source
        self._style = cache(self._style_of)
        self._has_strikes = any(map(self._is_struck, self._named))
        self._tables: dict[str, slice] = {}
        if any(self._style(name, "", "").is_telling for name in self._named) or re.search(
            rb'value-type="(?:percentage|currency)"', source
        ):
            starts = list(re.finditer(rb"<table:table [^>]*", source))
            for start, end in zip(starts, [*(each.start() for each in starts[1:]), None], strict=False):
                self._tables.setdefault(_attribute(start[0], b"name"), slice(start.start(), end))

    def rules(self) -> Iterator[str]:
        if any(self._is_struck(rule.get("apply-style-name", "")) for each in self._named.values() for rule in each):
            yield "[Conditional formatting may strike out some cells, which is not marked.]\n"

    def of(self, name: str, rows: Rows) -> Formatting:
        found = Formatting(defaultdict(dict), {})
        if name not in self._tables or not rows:
            return found
        table = _FORMULA.sub(b"", _VALUE.sub(b"", self._source[self._tables[name]]))
        head, *lines = re.split(rb"<table:table-row(?=[ />])", table)
        width, tags = max(map(len, rows)), re.findall(rb"<table:table-column(?=[ />])[^>]*", head)
        defaults = {column: _attribute(tags[at], b"default-cell-style-name") for column, at in _spread(tags, width)}
        layouts: dict[tuple[bytes, ...], list[tuple[int, Style]]] = {}
        first = 1
        for line in lines:
            if (cells := tuple(_CELL.findall(line))) not in layouts:
                styles = ((at, self._of_cell(cells[each], defaults.get(at, ""))) for at, each in _spread(cells, width))
                layouts[cells] = [(column, style) for column, style in styles if style.is_telling]
            end = first + (int(_attribute(line, b"number-rows-repeated") or 1) if b"rows-repeated" in line else 1)
            for row in range(first, min(end, len(rows) + 1)):
                for column, style in layouts[cells]:
                    found.styles[column][row] = style
                if self._has_strikes and b"<text:span" in line:
                    texts = _CELL.split(line)[2::2]
                    for column, at in _spread(cells, width):
                        if b"<text:span" in texts[at]:
                            found.runs[row, column] = list(self._runs(texts[at].decode()))
            first = end
        return found

    def _of_cell(self, tag: bytes, default: str) -> Style:
        return self._style(
            _attribute(tag, b"style-name") or default, _attribute(tag, b"value-type"), _attribute(tag, b"currency")
        )

    def _style_of(self, name: str, kind: str, currency: str) -> Style:
        formats = (self._formats.get(each.get("data-style-name", "")) for each in self._lineage(name))
        node = next((each for each in formats if each is not None), None)
        code = "" if node is None else self._code(node)
        if not number_format(code).is_telling:
            code = "0%" if kind == "percentage" else f"{_OWN_CURRENCY}0" if currency else ""
        return Style(number_format(code.replace(_OWN_CURRENCY, f'"{currency or "¤"} "')), bool(self._is_struck(name)))

    def _code(self, node: Node) -> str:
        """In Excel's notation."""
        sections = [
            f"[{rule.get('condition', '').removeprefix('value()').replace('!=', '<>')}]{_section(other)}"
            for rule in node.iterfind("map")
            if (other := self._formats.get(rule.get("apply-style-name", ""))) is not None
        ]
        return ";".join([*sections, _section(node)])

    def _lineage(self, name: str) -> Iterator[Node]:
        seen = set()
        while name in self._named and name not in seen:
            seen.add(name)
            yield self._named[name]
            name = self._named[name].get("parent-style-name", "")

    def _is_struck(self, name: str) -> bool | None:
        said = (is_struck(each.attrib) for style in self._lineage(name) for each in style.iterfind("text-properties"))
        return next((each for each in said if each is not None), None)

    def _runs(self, cell: str) -> Iterator[Run]:
        spans: list[bool | None] = [None]
        paragraphs = re.findall(r"(?s)<text:p\b[^>]*(?<!/)>(.*?)</text:p>", cell.rpartition("</office:annotation>")[2])
        for piece in _MARKUP.split("\n".join(paragraphs)):
            if piece.startswith("<text:span") and not piece.endswith("/>"):
                own = self._is_struck(_attribute(piece.encode(), b"style-name"))
                spans.append(spans[-1] if own is None else own)
            elif piece == "</text:span>":
                del spans[max(1, len(spans) - 1) :]
            elif re.match(r"<text:(s|tab|line-break)\b", piece):
                yield " ", spans[-1]
            elif piece and not piece.startswith("<"):
                yield unescape(piece), spans[-1]


def _section(node: Node) -> str:
    if node.tag not in ("number-style", "currency-style", "percentage-style"):
        return "@"
    code = ""
    for part in node:
        if part.tag == "text":
            code += _quoted(part).replace("%", '"%"') if node.tag == "percentage-style" else _quoted(part)
        elif part.tag == "currency-symbol":
            code += _quoted(part) if part.text else _OWN_CURRENCY
        elif part.tag in ("scientific-number", "fraction"):
            code += "0"
        elif part.tag == "number":
            code += _digits(part)
    return code


def _digits(number: Node) -> str:
    commas = "," * (number.get("display-factor", "").count("0") // 3)
    if number.get("grouping") == "true" or number.get("decimal-places", "0") != "0":
        return f"0.0{commas}"
    inserts = {int(each.get("position", 0)): _quoted(each) for each in number.iterfind("embedded-text")}
    zeros = int(number.get("min-integer-digits", 1))
    places = range(min(max(zeros, max(inserts, default=0) + 1), 100))
    return "".join(("0" if at < zeros else "#") + inserts.get(at, "") for at in reversed(places)) + commas


def _quoted(node: Node) -> str:
    return '"{}"'.format((node.text or "").replace('"', "″"))


def _spread(tags: Sequence[bytes], width: int) -> Iterator[tuple[int, int]]:
    """Each column, with the index of the tag that covers it."""
    counts = (int(_attribute(tag, b"number-columns-repeated") or 1) for tag in tags)
    return zip(range(1, width + 1), (at for at, count in enumerate(counts) for _ in range(count)), strict=False)


def _attribute(tag: bytes, name: bytes) -> str:
    return unescape(found[1].decode()) if (found := re.search(rb':%s="([^"]*)"' % name, tag)) else ""
