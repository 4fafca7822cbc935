"""The numbers of a Word file's clauses and lists, which it does not store but counts as it draws them."""

import re
from collections import defaultdict

from botharness.engine.files.converters.packages import Node, value

_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_CHINESE = ("", *"一二三四五六七八九")
_DEEPEST_STYLE = 10


class Numbering:
    def __init__(self, numbering: Node, styles: Node) -> None:
        self._styles = {style.get("styleId"): style for style in styles.iter("style")}
        self._lists = {each.get("numId"): each for each in numbering.iter("num")}
        self._designs = {each.get("abstractNumId"): each for each in numbering.iter("abstractNum")}
        #: By design and level. Lists of one design count on from each other, unless one says where it starts.
        self._counts: defaultdict[str | None, dict[int, int]] = defaultdict(dict)
        self._begun: set[tuple[str | None, int]] = set()

    def label(self, paragraph: Node) -> str:
        list_id, depth = self._inherited(paragraph, "numId"), int(self._inherited(paragraph, "ilvl") or 0)
        if (level := self._level(list_id, depth)) is None:
            return ""
        if value(level, "numFmt") == "bullet":
            return "  " * depth + "- "
        own = self._lists[list_id]
        counts = self._counts[value(own, "abstractNumId")]
        restart = None if (list_id, depth) in self._begun else value(own, f"*[@ilvl='{depth}']/startOverride")
        self._begun.add((list_id, depth))
        counts[depth] = counts[depth] + 1 if depth in counts and not restart else int(restart or _start(level))
        for deeper in [each for each in counts if each > depth]:
            del counts[deeper]

        def number(found: re.Match[str]) -> str:
            shown = self._level(list_id, at := int(found[1]) - 1)
            style = "decimal" if value(level, "isLgl") else value(shown, "numFmt") or ""
            return _spelt(counts.get(at, _start(shown)), style)

        return (re.sub(r"%(\d)", number, value(level, "lvlText") or "") + " ").lstrip()

    def _inherited(self, paragraph: Node, name: str) -> str | None:
        node: Node | None = paragraph
        for _ in range(_DEEPEST_STYLE):
            if node is None or (found := value(node, f"pPr/numPr/{name}")):
                return None if node is None else found
            node = self._styles.get(value(node, "pPr/pStyle") or value(node, "basedOn") or "")
        return None

    def _level(self, list_id: str | None, depth: int) -> Node | None:
        if (own := self._lists.get(list_id)) is None:
            return None
        places = (own, self._designs.get(value(own, "abstractNumId"), own))
        return next((level for place in places for level in place.iterfind(f".//lvl[@ilvl='{depth}']")), None)


def _start(level: Node | None) -> int:
    return int(value(level, "start") or 1)


def _spelt(number: int, style: str) -> str:
    text = f"{number:02}" if style == "decimalZero" else str(number)
    if style.endswith("Letter") and 0 < number < 1000:
        text = chr(ord("a") + (number - 1) % 26) * ((number + 25) // 26)
    elif style.endswith("Roman") and 0 < number < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, number = divmod(number, worth)
            text += letters * times
    elif "Counting" in style and 0 < number < 100:
        tens, ones = divmod(number, 10)
        text = _CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[ones]
    return text.upper() if style.startswith("upper") else text
