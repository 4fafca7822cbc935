"""An OpenDocument text or presentation, with its tracked changes, comments and notes marked where they stand."""

from collections.abc import Iterator

from botharness.engine.files.converters.packages import Node, Package
from botharness.engine.files.converters.parts import ENCRYPTED, Parts, Unreadable, link, remark, row, styled

_CHARACTERS = {"tab": "\t", "line-break": "\n", "change-end": "]"}
_NOT_CONTENT = ("tracked-changes", "change-info", "note-citation", "page-number", "image")
_MOST_REPEATS = 100


def read(content: bytes) -> Parts:
    package = Package(content)
    require_open(package)
    root = package.xml("content.xml")
    for frame in root.iter("frame"):  # A frame's later images stand in for its first child.
        frame[1:] = [each for each in frame[1:] if each.tag != "image"]
    document = _Document(package, root)
    if document.changes:
        yield "[It has tracked changes that nobody has accepted yet. Each is marked.]\n"
    styles = (*root.iter("list-style"), *package.xml("styles.xml").iter("list-style"))
    numbered = {style.get("name") for style in styles if len(style) and style[0].get("num-format")}
    if any(each.get("style-name") in numbered for each in root.iter("list")):
        yield "[The numbers of its lists are not read. Each item starts with a dash.]\n"
    yield from document.margins("header")
    if not (slides := root.findall("body/presentation/page")):
        yield from document.blocks(root.findall("body")[0])
    for number, slide in enumerate(slides, 1):
        yield f"[Slide {number}{', hidden' * (document.style(slide).get('visibility') == 'hidden')}]\n"
        yield from document.blocks(slide)
    yield from document.margins("footer")


def require_open(package: Package) -> None:
    if package.xml("META-INF/manifest.xml").find(".//encryption-data") is not None:
        raise Unreadable(ENCRYPTED)


class _Document:
    def __init__(self, package: Package, root: Node) -> None:
        self._package = package
        self.changes = {region.get("id"): region[0] for region in root.iter("changed-region") if len(region)}
        styles = (*package.xml("styles.xml").iter("style"), *root.iter("style"))
        self._styles = {style.get("name"): dict(item for part in style for item in part.items()) for style in styles}

    def style(self, node: Node) -> dict[str, str]:
        return self._styles.get(node.get("style-name"), {})

    def margins(self, kind: str) -> Iterator[str]:
        places = self._package.xml("styles.xml").iterfind("master-styles/master-page/*")
        texts = (self._inside(place).strip() for place in places if place.tag.startswith(kind))
        return (remark(kind.title(), None, text) + "\n" for text in dict.fromkeys(texts) if text)

    def blocks(self, parent: Node) -> Parts:
        for node in parent:
            if node.tag in ("p", "h", "table-row", "list-item", "annotation", "notes", "image", "object"):
                if text := self._text(node):
                    yield text.removesuffix("\n") + "\n"
                yield from (self._package.figure(each.get("href", "")) for each in node.iter("image"))
            elif node.tag not in _NOT_CONTENT:
                yield from self.blocks(node)

    def _text(self, node: Node) -> str:
        match node.tag:
            case "p" | "h":
                return f"{self._styled(node)}\n"
            case "span":
                return self._styled(node)
            case "s":
                return " " * min(int(node.get("c", 1)), _MOST_REPEATS)
            case "list-item":
                return f"- {self._inside(node)}"
            case "table-row":
                repeats = ((cell, min(int(cell.get("number-columns-repeated", 1)), _MOST_REPEATS)) for cell in node)
                return row(self._inside(cell) for cell, times in repeats for _ in range(times))
            case "a":
                text, address = self._mixed(node), node.get("href", "")
                return text if address.startswith("#") else link(text, address)
            case "annotation":
                return remark("Comment", node.findtext("creator"), "".join(map(self._text, node.iter("p"))))
            case "note":
                return remark(node.get("note-class", "note").title(), None, self._inside(node))
            case "notes":
                return f"[Notes]\n{notes}" if (notes := self._inside(node).strip()) else ""
            case "text-box":
                return self._inside(node)
            case "object":
                return "[An embedded chart, formula or file, not read.]"
            case "change" | "change-start" if (change := self.changes.get(node.get("change-id"))) is not None:
                author = change.findtext("change-info/creator")
                kind = {"insertion": "Inserted", "deletion": "Deleted"}.get(change.tag, "Reformatted")
                marked = remark(kind, author, self._inside(change))
                return marked if node.tag == "change" else marked.removesuffix("]")
            case tag if tag in _NOT_CONTENT:
                return ""
            case tag:
                return _CHARACTERS.get(tag) or self._mixed(node)

    def _styled(self, node: Node) -> str:
        style = self.style(node)
        return styled(
            self._mixed(node),
            is_raised=not style.get("text-position", "0").startswith(("0", "-", "sub")),
            is_struck=bool(is_struck(style)),
            is_hidden=style.get("display") == "none",
        )

    def _inside(self, node: Node) -> str:
        return "".join(map(self._text, node))

    def _mixed(self, node: Node) -> str:
        return (node.text or "") + "".join(self._text(child) + (child.tail or "") for child in node)


def is_struck(properties: dict[str, str]) -> bool | None:
    """None if they do not say. For part of a cell, LibreOffice may give only the line's type."""
    said = properties.get("text-line-through-style") or properties.get("text-line-through-type")
    return said != "none" if said else None
