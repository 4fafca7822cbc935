"""A Word file, with its tracked changes, comments and notes marked where they stand."""

from collections.abc import Iterator

from botharness.engine.files.converters.numbering import Numbering
from botharness.engine.files.converters.packages import Node, Package, value
from botharness.engine.files.converters.parts import Parts, link, remark, row, styled

_CHANGES = {"ins": "Inserted", "moveTo": "Moved here", "del": "Deleted", "moveFrom": "Moved away"}
_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOTES = {"commentReference": "Comment", "footnoteReference": "Footnote", "endnoteReference": "Endnote"}
#: Boxes and ticks in the Wingdings fonts.
_SYMBOLS = {"F0FE": "☑", "F052": "☑", "F0FD": "☒", "F078": "☒", "F0A8": "☐", "F06F": "☐", "F0A3": "☐", "F0FC": "✓"}
_EQUATIONS = {"f": "({})/({})", "sSup": "{}^({})", "sSub": "{}_({})"}
_OFF = (None, "0", "false", "off")


def read(content: bytes) -> Parts:
    package = Package(content)
    main = package.main()
    body = package.xml(main)
    if any(node.tag in _CHANGES for node in body.iter()):
        yield "[It has tracked changes that nobody has accepted yet. Each is marked.]\n"
    yield from _margins(package, main, "header")
    yield from _Story(package, main).blocks(body)
    yield from _margins(package, main, "footer")


def _margins(package: Package, main: str, kind: str) -> Iterator[str]:
    texts = (_Story(package, name).text(package.xml(name)).strip() for name in package.linked(main, kind))
    return (remark(kind.title(), None, text) + "\n" for text in dict.fromkeys(texts) if text)


class _Story:
    """One part that holds paragraphs: the body, a header, or the notes of one kind."""

    def __init__(self, package: Package, name: str) -> None:
        self._package = package
        self._links = package.links(name)
        self._numbering = Numbering(package.first(name, "numbering"), package.first(name, "styles"))
        self._notes: dict[tuple[str, str | None], str] = {}
        for kind in _NOTES.values():
            for part in package.linked(name, f"{kind.lower()}s"):
                story = _Story(package, part)
                for note in package.xml(part):
                    self._notes[kind, note.get("id")] = remark(kind, note.get("author"), story.text(note))

    def blocks(self, parent: Node) -> Parts:
        for node in parent:
            if node.tag in ("p", "tr", "altChunk"):
                yield self.text(node)
                yield from self._package.graphics(node, self._links)
            else:
                yield from self.blocks(node)

    def text(self, node: Node) -> str:
        match node.tag:
            case "t" | "delText":
                return node.text or ""
            case "pPr" | "rPr" | "sdtPr" | "tcPr" | "trPr" | "tblPr" | "rt":
                return ""
            case "p":
                return f"{self._numbering.label(node)}{self._inside(node)}\n"
            case "tr":
                text = row(self._cells(node))
                change = next((each for each in node.iterfind("trPr/*") if each.tag in _CHANGES), None)
                return text if change is None else remark(_CHANGES[change.tag], change.get("author"), text) + "\n"
            case "r":
                return styled(
                    self._inside(node),
                    is_raised=value(node, "rPr/vertAlign") == "superscript",
                    is_struck=any(value(node, f"rPr/{tag}") not in _OFF for tag in ("strike", "dstrike")),
                    is_hidden=value(node, "rPr/vanish") not in _OFF,
                )
            case "txbxContent":
                return remark("Text box", None, self._inside(node))
            case "hyperlink" if found := self._links.get(node.get("rid", "")):
                return link(self._inside(node), found.target)
            case "checkBox":
                return "☐" if (value(node, "checked") or value(node, "default")) in _OFF else "☒"
            case "ddList":
                entries = [entry.get("val", "") for entry in node.iter("listEntry")]
                return "".join(entries[int(value(node, "result") or 0) :][:1])
            case "sym":
                return _SYMBOLS.get(node.get("char", "").upper(), "[symbol]")
            case "textpath":
                return remark("Watermark", None, node.get("string", ""))
            case tag if tag in _EQUATIONS and len(node) >= 2:
                return _EQUATIONS[tag].format(*map(self.text, node[-2:]))
            case tag if tag in _CHANGES:
                text = self._inside(node)
                return remark(_CHANGES[tag], node.get("author"), text) if text.strip() else text
            case tag if tag in _NOTES:
                return self._notes.get((_NOTES[tag], node.get("id")), "")
            case tag:
                return _CHARACTERS.get(tag) or self._inside(node)

    def _inside(self, node: Node) -> str:
        return "".join(map(self.text, node))

    def _cells(self, parent: Node) -> Iterator[str]:
        """A merged cell gives its text once, and leaves the other columns that it covers empty."""
        yield from [""] * int(value(parent, "trPr/gridBefore") or 0)
        for node in parent:
            if node.tag == "tc":
                yield self._inside(node)
                yield from [""] * (int(value(node, "tcPr/gridSpan") or 1) - 1)
            else:
                yield from self._cells(node)
