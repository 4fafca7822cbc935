"""What a sheet holds beside its saved values. A formula without one is put in its cell.

A sheet's XML is searched, not parsed: a second parse would take longer than all the rest of reading it.
"""

import re
from collections.abc import Iterable, Iterator
from html import unescape
from itertools import groupby
from typing import Any

from botharness.engine.files.converters.packages import Node, Package, words
from botharness.engine.files.converters.parts import Parts, remark, some

_UNCALCULATED = "[Cells that start with = are formulas that have not been calculated. Work out their values.]\n"
_FORMATS = "[Number formats are left out, such as currency signs and leading zeros. 15% is given as 0.15.]\n"
_STRUCK = "[Some cells may be struck out, which is not marked.]\n"
#: Excel's own formats for money and for percentages, and what marks any other that adds to a number's meaning.
_TELLING_FORMATS = frozenset(map(str, (5, 6, 7, 8, 9, 10, 42, 44)))
_TELLING_CODE = re.compile(r'[%$€£¥￥]|^00+|[0#?][ _\\]*"|"[ _\\]*[0#?]|0,+(?![0#])')
_HIDDEN = rb' hidden="(?:1|true)"'
#: A font, colour, size, position or field in a header, with the word that comes before a page number.
_MARGIN_CODE = re.compile(r'(?:Page )?&(?:"[^"]*"|K\w{6}|\d+|[A-Za-z])')
#: What an OpenDocument sheet must mention to be worth parsing.
_NOTABLE = re.compile(rb"table:formula=|office:annotation|table:visibility=|-spanned=|draw:frame")


class ExcelNotes:
    def __init__(self, package: Package) -> None:
        self._package = package
        book, links = package.xml(main := package.main()), package.links(main)
        self._parts = {sheet.get("name"): links.get(sheet.get("rid", "")) for sheet in book.iter("sheet")}
        # Libraries that cannot calculate save 0 for each formula, and ask Excel to calculate when it opens the file.
        self._may_be_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iter("calcPr"))

    def left_out(self) -> Iterator[str]:
        """Of all the sheets."""
        styles = self._package.first(self._package.main(), "styles")
        codes = {
            each.get("numFmtId"): re.sub(r"\[\$-.*?]", "", each.get("formatCode", "")) for each in styles.iter("numFmt")
        }
        used = {each.get("numFmtId") for each in styles.iterfind("cellXfs/xf")}
        if used & _TELLING_FORMATS or any(_TELLING_CODE.search(codes.get(each, "")) for each in used):
            yield _FORMATS
        if any(each.get("val") not in ("0", "false") for each in styles.iterfind("fonts/font/strike")):
            yield _STRUCK
        if "xl/richData/richValueRel.xml" in self._package.names:
            yield "[Pictures inside cells are not read. Each is given as #VALUE!.]\n"

    def of(self, name: str, rows: list[list[Any]]) -> Parts:
        if not (part := self._parts.get(name)):
            return
        package, source = self._package, self._package.zip.read(part.target)
        if prefixed := re.search(rb"<(\w+:)worksheet", source[:1000]):
            source = source.replace(b"<" + prefixed[1], b"<").replace(b"</" + prefixed[1], b"</")
        after_rows = source[source.rfind(b"sheetData") :]
        if b"</f>" in source:
            yield from self._formulas(source, rows)
        hidden = [_tag_at(source, each.start()) for each in re.finditer(_HIDDEN, source)]
        yield from _hidden(
            (_number(tag, b"r") for tag in hidden if tag.startswith(b"<row ")),
            (
                at
                for tag in hidden
                if tag.startswith(b"<col ")
                for at in range(_number(tag, b"min"), _number(tag, b"max") + 1)
            ),
        )
        yield from _merged([found.decode() for found in re.findall(rb'<mergeCell ref="([^"]+)"', after_rows)])
        for kind, text in re.findall(rb"<odd(Header|Footer)>([^<]+)", after_rows):
            if said := _MARGIN_CODE.sub(" ", unescape(text.decode())).strip():
                yield remark(kind.decode(), None, said) + "\n"
        comments = package.first(part.target, "comments")
        authors = [author.text for author in comments.iter("author")]
        for comment in comments.iter("comment"):
            author = next(iter(authors[int(comment.get("authorId", 0)) :]), None)
            yield remark(f"Comment on {comment.get('ref')}", author, words(comment)) + "\n"
        links = package.links(part.target)
        tags = re.findall(rb"<hyperlink [^>]*>", after_rows)
        linked = {_attribute(tag, b"ref"): links.get(_attribute(tag, rb"\w+:id")) for tag in tags}
        if addresses := [f"{cell} {link.target}" for cell, link in linked.items() if link]:
            yield f"[Links: {some(addresses)}]\n"
        for drawing in package.linked(part.target, "drawing"):
            shapes = package.xml(drawing)
            boxes = (" ".join(map(words, box.iter("p"))) for box in shapes.iter("txBody"))
            yield from (remark("Text box", None, text) + "\n" for text in boxes if text.strip())
            yield from package.graphics(shapes, package.links(drawing))

    def _formulas(self, source: bytes, rows: list[list[Any]]) -> Iterator[str]:
        unsaved = rb"(?:<v\s*/>|<v>0?</v>)?" if self._may_be_stale else rb"(?:<v\s*/>|<v></v>)?"
        formula = rb"<f(?: [^>]*)?(?:/>|>([^<]*)</f>)\s*"
        if self._may_be_stale and re.search(formula + rb"<v>(?!0?<)", source):
            unsaved = unsaved.replace(b"0?", b"")  # Something has calculated them, so a 0 is real.
        count = 0
        for found in re.finditer(formula + unsaved + rb"\s*</c>", source):
            cell = _tag_at(source, source.rfind(b"<c", 0, found.start()) + 1)
            is_empty_text = b't="str"' in cell and b"<v" in found[0] and b"<v>0" not in found[0]
            if not is_empty_text and (address := re.fullmatch(r"([A-Z]+)(\d+)", _attribute(cell, b"r"))):
                text = unescape(found[1].decode()) if found[1] else "(the formula before it, filled on)"
                _put(rows, int(address[2]), _column_number(address[1]), f"={text}")
                count += 1
        if count:
            yield _UNCALCULATED
        else:
            yield "[Formulas are left out: cells give their saved results.]\n"


class OpenDocumentNotes:
    def __init__(self, package: Package) -> None:
        self._package = package
        self._source = package.zip.read("content.xml")
        root = package.xml("content.xml" if _NOTABLE.search(self._source) else None)
        self._tables = {table.get("name"): table for table in root.iterfind("body/spreadsheet/table")}

    def left_out(self) -> Iterator[str]:
        if re.search(rb'value-type="(?:percentage|currency)"', self._source):
            yield _FORMATS
        if b'text-line-through-style="solid"' in self._source:
            yield _STRUCK

    def of(self, name: str, rows: list[list[Any]]) -> Parts:
        if (table := self._tables.get(name)) is None:
            return
        merged, is_uncalculated = [], False
        for row, line in _numbered(table.iter("table-row"), "rows"):
            for column, cell in _numbered(line, "columns"):
                address, shown = f"{_column_name(column)}{row}", cell.findtext("p")
                if (formula := cell.get("formula")) and shown is None and not cell.get("value-type"):
                    _put(rows, row, column, formula.removeprefix("of:"))
                    is_uncalculated = True
                elif cell.get("value-type") == "error":
                    _put(rows, row, column, shown or "#ERROR")
                down, across = (int(cell.get(f"number-{kind}-spanned", 1)) - 1 for kind in ("rows", "columns"))
                if down or across:
                    merged.append(f"{address}:{_column_name(column + across)}{row + down}")
                for note in cell.iterfind("annotation"):
                    said = " ".join("".join(each.itertext()) for each in note.iter("p"))
                    yield remark(f"Comment on {address}", note.findtext("creator"), said) + "\n"
        if is_uncalculated:
            yield _UNCALCULATED
        yield from _hidden(_collapsed(table, "row", len(rows)), _collapsed(table, "column", len(rows and rows[0])))
        yield from _merged(merged)
        if count := len(table.findall(".//frame")):
            yield f"[Charts or images, not read: {count}]\n"


def _numbered(nodes: Iterable[Node], kind: str) -> Iterator[tuple[int, Node]]:
    number = 1
    for node in nodes:
        yield number, node
        number += int(node.get(f"number-{kind}-repeated", 1))


def _collapsed(table: Node, kind: str, last: int) -> Iterator[int]:
    for first, node in _numbered(table.iter(f"table-{kind}"), f"{kind}s"):
        if node.get("visibility", "visible") != "visible":
            yield from range(first, min(first + int(node.get(f"number-{kind}s-repeated", 1)), last + 1))


def _hidden(rows: Iterable[int], columns: Iterable[int]) -> Iterator[str]:
    for kind, numbers, name in (("rows", rows, str), ("columns", columns, _column_name)):
        runs = [[number for _, number in run] for _, run in groupby(enumerate(numbers), lambda at: at[1] - at[0])]
        if runs:
            spans = ("-".join(map(name, dict.fromkeys((run[0], run[-1])))) for run in runs)
            yield f"[Hidden {kind}, included below: {some(spans)}]\n"


def _merged(ranges: list[str]) -> Iterator[str]:
    if ranges:
        yield f"[Merged, with the value in the first cell: {some(ranges)}]\n"


def _put(rows: list[list[Any]], row: int, column: int, text: str) -> None:
    rows.extend([] for _ in range(row - len(rows)))
    cells = rows[row - 1]
    cells.extend([""] * (column - len(cells)))
    cells[column - 1] = text


def _tag_at(source: bytes, position: int) -> bytes:
    return source[source.rfind(b"<", 0, position) : source.find(b">", position)]


def _attribute(tag: bytes, name: bytes) -> str:
    return found[1].decode() if (found := re.search(rb'\s%s="([^"]*)"' % name, tag)) else ""


def _number(tag: bytes, name: bytes) -> int:
    return int(_attribute(tag, name) or 0)


def _column_number(letters: str) -> int:
    return sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))


def _column_name(number: int) -> str:
    return _column_name((number - 1) // 26) + chr(65 + (number - 1) % 26) if number else ""
