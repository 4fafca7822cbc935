"""The zip of XML parts that Office and OpenDocument files are. Names are matched without their namespaces, which
differ between the strict and the usual form of each format."""

import io
import posixpath
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, TypeAlias
from urllib.parse import unquote
from xml.etree import ElementTree
from zipfile import ZipFile

from botharness.engine.files.converters.parts import Figure, row

if TYPE_CHECKING:
    from PIL.Image import Image

Node: TypeAlias = ElementTree.Element

#: Less is an icon or a logo.
_SMALLEST_FIGURE_BYTES = 10_000


class Link(NamedTuple):
    kind: str
    #: A part's name, or an address outside the file.
    target: str


class Package:
    def __init__(self, content: bytes) -> None:
        self.zip = ZipFile(io.BytesIO(content))
        self.names = set(self.zip.namelist())

    def xml(self, name: str | None) -> Node:
        """A missing part is an empty one."""
        if name is None or name not in self.names:
            return ElementTree.Element("missing")
        return parsed(self.zip.read(name))

    def links(self, name: str) -> dict[str, Link]:
        folder, file = posixpath.split(name)
        found = {}
        for link in self.xml(posixpath.join(folder, "_rels", f"{file}.rels")):
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = posixpath.normpath(posixpath.join("/", folder, unquote(target))).lstrip("/")
            found[link.get("Id", "")] = Link(link.get("Type", "").rpartition("/")[2], target)
        return found

    def linked(self, name: str, kind: str) -> list[str]:
        return [link.target for link in self.links(name).values() if link.kind == kind]

    def first(self, name: str, kind: str) -> Node:
        return self.xml(next(iter(self.linked(name, kind)), None))

    def main(self) -> str:
        (name,) = self.linked("", "officeDocument")
        self.zip.getinfo(name)  # Raises if it is missing.
        return name

    def figure(self, name: str, description: str = "") -> Figure | str:
        label = " ".join(f"Image {description}".split())[:200]
        if name not in self.names:
            return f"[{label}: only a link to it is in the file.]\n"
        is_small = self.zip.getinfo(name).file_size < _SMALLEST_FIGURE_BYTES
        return Figure(label, partial(self._drawn, name), "if asked for" if is_small else "if there is room")

    def graphics(self, node: Node, links: dict[str, Link]) -> Iterator[Figure | str]:
        """The pictures, charts, diagrams and embedded files under `node`, in any of the Office formats."""
        description = ""
        for each in node.iter():
            description = each.get("descr", description)
            link = links.get(each.get("embed") or each.get("dm") or each.get("rid") or each.get("link") or "")
            if link and link.kind == "image" and each.tag != "svgBlip":
                yield self.figure(link.target, description)
            elif link and link.kind == "chart":
                yield from _chart(self.xml(link.target))
            elif link and link.kind == "diagramData":
                yield f"[Diagram: {'; '.join(filter(None, map(words, self.xml(link.target).iter('p'))))}]\n"
            elif link and link.kind in ("oleObject", "package", "aFChunk", "chartEx", "video", "audio"):
                yield f"[Embedded, and not read: {posixpath.basename(link.target)}]\n"

    def _drawn(self, name: str) -> "Image":
        from botharness.engine.files.converters import pictures

        return pictures.whole(self.zip.read(name))


def parsed(source: bytes) -> Node:
    """`r:id` becomes `rid`, since an element may have a plain `id` too."""
    root = ElementTree.fromstring(source)
    for node in root.iter():
        node.tag = node.tag.rpartition("}")[2]
        node.attrib = {key.replace("relationships}id", "}rid").rpartition("}")[2]: value for key, value in node.items()}
    for choice in root.iter("AlternateContent"):  # It holds the same content twice, for new and old programs.
        del choice[1:]
    return root


def words(node: Node) -> str:
    """Of a paragraph of a drawing, or of a spreadsheet's comment."""
    return "".join("\n" if each.tag == "br" else each.text or "" for each in node.iter() if each.tag in ("t", "br"))


def value(node: Node | None, path: str) -> str | None:
    found = None if node is None else node.find(path)
    return None if found is None else found.get("val", "true")


def _chart(chart: Node) -> Iterator[str]:
    """The numbers that it was last drawn from."""
    yield f"[Chart: {' '.join(map(words, chart.iterfind('chart/title'))) or 'untitled'}]\n"
    for series in chart.iter("ser"):
        labels, numbers = (
            {point.get("idx"): point.findtext("v", "") for tag in tags for point in series.iterfind(f"{tag}//pt")}
            for tags in (("cat", "xVal"), ("val", "yVal"))
        )
        points = [f"{labels[at]}: {number}" if at in labels else number for at, number in numbers.items()]
        if points:
            yield row([series.findtext("tx//v", "Values"), *points])
