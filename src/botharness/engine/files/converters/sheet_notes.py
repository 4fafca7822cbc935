"""What a sheet holds beside its saved values. A formula without one is put in its cell.

A sheet's XML is searched, not parsed: a second parse would take longer than all the rest of reading it.
"""

import re
from collections.abc import Iterable, Iterator
from html import unescape

from botharness.engine.files.converters.cells import Rows, column_name, column_number, consecutive, put, show
from botharness.engine.files.converters.excel_styles import ExcelStyles
from botharness.engine.files.converters.open_document_styles import OpenDocumentStyles
from botharness.engine.files.converters.packages import Node, Package, words
from botharness.engine.files.converters.parts import Parts, remark, some

_UNCALCULATED = "[Cells that start with = are formulas that have not been calculated. Work out their values.]\n"
_HIDDEN = rb' hidden="(?:1|true)"'
#: A font, colour, size, position or field in a header, with the word that comes before a page number.
_MARGIN_CODE = re.compile(r'(?:Page )?&(?:"[^"]*"|K\w{6}|\d+|[A-Za-z])')
#: What an OpenDocument sheet must mention to be worth parsing.
_NOTABLE = (b"table:formula=", b"office:annotation", b"table:visibility=", b"-spanned=", b"draw:frame")


class ExcelNotes:
    def __init__(self, package: Package) -> None:
        self._package, self._styles = package, ExcelStyles(package)
        book, links = package.xml(main := package.main()), package.links(main)
        self._parts = {sheet.get("name"): links.get(sheet.get("rid", "")) for sheet in book.iter("sheet")}
        # Libraries that cannot calculate save 0 for each formula, and ask Excel to calculate when it opens the file.
        self._may_be_stale = any(each.get("fullCalcOnLoad") in ("1", "true") for each in book.iter("calcPr"))

    def left_out(self) -> Iterator[str]:
        """Of all the sheets."""
        if "xl/richData/richValueRel.xml" in self._package.names:
            yield "[Pictures inside cells are not read. Each is given as #VALUE!.]\n"

    def of(self, name: str, rows: Rows) -> Parts:
        if not (part := self._parts.get(name)):
            return
        package, source = self._package, self._package.zip.read(part.target)
        if prefixed := re.search(rb"<(\w+:)worksheet", source[:1000]):
            source = source.replace(b"<" + prefixed[1], b"<").replace(b"</" + prefixed[1], b"</")
        after_rows = source[source.rfind(b"sheetData") :]
        if b"</f>" in source:
            yield from self._formulas(source, rows)
        formatting = self._styles.of(source)
        if formatting.styles.pop(0, None):
            yield "[This sheet's number formats, such as currency signs, and its struck-out cells are not marked.]\n"
        yield from show(rows, formatting)
        yield from self._styles.rules(after_rows)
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

    def _formulas(self, source: bytes, rows: Rows) -> Iterator[str]:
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
                put(rows, int(address[2]), column_number(address[1]), f"={text}")
                count += 1
        if count:
            yield _UNCALCULATED
        else:
            yield "[Formulas are left out: cells give their saved results.]\n"


class OpenDocumentNotes:
    def __init__(self, package: Package) -> None:
        source = package.zip.read("content.xml")
        self._styles = OpenDocumentStyles(package, source)
        root = package.xml("content.xml" if any(each in source for each in _NOTABLE) else None)
        self._tables = {table.get("name"): table for table in root.iterfind("body/spreadsheet/table")}

    def left_out(self) -> Iterator[str]:
        return self._styles.rules()

    def of(self, name: str, rows: Rows) -> Parts:
        if (table := self._tables.get(name)) is not None:
            yield from self._of_table(table, rows)
        yield from show(rows, self._styles.of(name, rows))

    def _of_table(self, table: Node, rows: Rows) -> Parts:
        merged, is_uncalculated = [], False
        for row, line in _numbered(table.iter("table-row"), "rows"):
            for column, cell in _numbered(line, "columns"):
                address, shown = f"{column_name(column)}{row}", cell.findtext("p")
                if (formula := cell.get("formula")) and shown is None and not cell.get("value-type"):
                    put(rows, row, column, formula.removeprefix("of:"))
                    is_uncalculated = True
                elif cell.get("value-type") == "error":
                    put(rows, row, column, shown or "#ERROR")
                down, across = (int(cell.get(f"number-{kind}-spanned", 1)) - 1 for kind in ("rows", "columns"))
                if down or across:
                    merged.append(f"{address}:{column_name(column + across)}{row + down}")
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
    for kind, numbers, name in (("rows", rows, str), ("columns", columns, column_name)):
        if spans := ["-".join(map(name, dict.fromkeys(ends))) for ends in consecutive(numbers)]:
            yield f"[Hidden {kind}, included below: {some(spans)}]\n"


def _merged(ranges: list[str]) -> Iterator[str]:
    if ranges:
        yield f"[Merged, with the value in the first cell: {some(ranges)}]\n"


def _tag_at(source: bytes, position: int) -> bytes:
    return source[source.rfind(b"<", 0, position) : source.find(b">", position)]


def _attribute(tag: bytes, name: bytes) -> str:
    return found[1].decode() if (found := re.search(rb'\s%s="([^"]*)"' % name, tag)) else ""


def _number(tag: bytes, name: bytes) -> int:
    return int(_attribute(tag, name) or 0)
