"""Which cells of an Excel sheet have a number format that matters, or are struck out."""

import re
from collections import defaultdict
from collections.abc import Iterator
from html import unescape

from botharness.engine.files.converters.cells import Formatting, Run, Style, column_number
from botharness.engine.files.converters.number_formats import number_format
from botharness.engine.files.converters.packages import Node, Package, parsed, value, words
from botharness.engine.files.converters.parts import some

#: The formats that a file need not spell out. Excel does spell out a currency, so these come from other programs.
_BUILT_IN = {"9": "0%", "10": "0%"} | dict.fromkeys(("5", "6", "7", "8", "42", "44"), "$0")
_ADDRESS = rb'(?:[^>]*?\br="([A-Z]+)(\d+)")?'


class ExcelStyles:
    def __init__(self, package: Package) -> None:
        styles = package.first(package.main(), "styles")
        codes = _BUILT_IN | {each.get("numFmtId"): each.get("formatCode", "") for each in styles.iterfind("numFmts/*")}
        struck = {str(at) for at, font in enumerate(styles.iterfind("fonts/font")) if _is_struck(font)}
        every = (
            Style(number_format(codes.get(each.get("numFmtId", ""), "")), each.get("fontId") in struck)
            for each in styles.iterfind("cellXfs/xf")
        )
        self._styles = {b"%d" % at: style for at, style in enumerate(every) if style.is_telling}
        self._striking = {b"%d" % at for at, each in enumerate(styles.iterfind("dxfs/dxf")) if _is_struck(each)}
        self._shared: dict[bytes, list[Run]] = {}
        for name in package.names.intersection(package.linked(package.main(), "sharedStrings")):
            source = package.zip.read(name)
            if b"strike" in source or (struck and b"rPr" in source):
                every_runs = enumerate(map(_runs, parsed(source).iterfind("si")))
                self._shared = {b"%d" % at: runs for at, runs in every_runs if runs}

    def of(self, source: bytes) -> Formatting:
        """Column 0 stands for cells that do not give their address."""
        found = Formatting(defaultdict(dict), {})
        if self._styles:
            unstyled = rb'|(?![^>]*\bs=")' * (b"0" in self._styles)
            wanted = rb'<c(?=[ >])(?:(?=[^>]*? s="(%s)")%s)' % (b"|".join(self._styles), unstyled)
            for style, letters, row in re.findall(wanted + _ADDRESS, source):
                found.styles[column_number(letters.decode())][int(row or 0)] = self._styles[style or b"0"]
        if self._shared:
            for letters, row, index in re.findall(rb'<c (?=[^>]*?t="s")%s[^>]*>\s*<v>(\d+)' % _ADDRESS, source):
                if row and index in self._shared:
                    found.runs[int(row), column_number(letters.decode())] = self._shared[index]
        if b"<rPr" in source:
            for letters, row, text in re.findall(rb"(?s)<c %s[^>]*>\s*(<is>.*?</is>)" % _ADDRESS, source):
                if row and b"<rPr" in text:
                    found.runs[int(row), column_number(letters.decode())] = _runs(parsed(text))
        return found

    def rules(self, after_rows: bytes) -> Iterator[str]:
        found = []
        for cells, rules in re.findall(rb'(?s)<conditionalFormatting [^>]*?sqref="([^"]*)"(.*?)</condi', after_rows):
            for tag, body in re.findall(rb"(?s)<cfRule ([^>]*)>((?:(?!<cfRule).)*)", rules):
                said = dict(re.findall(rb'(\w+)="([^"]*)"', tag))
                if said.get(b"dxfId") in self._striking:
                    test = said.get(b"operator") or said.get(b"type", b"").replace(b"expression", b"")
                    parts = (cells, b"if", test, *re.findall(rb"<formula>([^<]*)", body))
                    found.append(unescape(b" ".join(filter(None, parts)).decode()))
        if found:
            yield f"[Struck out by a rule, and not marked below: {some(found)}]\n"


def _is_struck(node: Node) -> bool:
    return value(node, ".//strike") not in (None, "0", "false")


def _runs(text: Node) -> list[Run]:
    return [(words(run), None if run.find("rPr") is None else _is_struck(run)) for run in text.iterfind("r")]
