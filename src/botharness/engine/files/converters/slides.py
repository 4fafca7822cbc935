"""A PowerPoint file by slide, with its tables, charts, notes and comments."""

from collections.abc import Iterator

from botharness.engine.files.converters.packages import Node, Package, words
from botharness.engine.files.converters.parts import Parts, remark, row


def read(content: bytes) -> Parts:
    package = Package(content)
    main = package.main()
    links = package.links(main)
    people = (*package.first(main, "commentAuthors"), *package.first(main, "authors"))
    authors = {person.get("id"): person.get("name") for person in people}
    for number, entry in enumerate(package.xml(main).iterfind("sldIdLst/sldId"), 1):
        slide = package.xml(name := links[entry.get("rid", "")].target)
        yield f"[Slide {number}{', hidden' * (slide.get('show') in ('0', 'false'))}]\n"
        yield from _lines(slide)
        yield from package.graphics(slide, package.links(name))
        if notes := "".join(line for shape in package.first(name, "notesSlide").iter("sp") for line in _lines(shape)):
            yield f"[Notes]\n{notes}"
        for comment in package.first(name, "comments").iter():
            if comment.tag in ("cm", "reply"):
                said = comment.findtext("text") or " ".join(map(words, comment.iterfind("txBody/p")))
                yield remark("Comment", authors.get(comment.get("authorId")), said) + "\n"


def _lines(node: Node) -> Iterator[str]:
    if node.tag == "tr":
        yield row("".join(_lines(cell)) for cell in node.iter("tc"))
    elif node.tag == "p":
        if (text := words(node)).strip():
            yield f"{text}\n"
    elif node.find("nvSpPr/nvPr/ph[@type='sldNum']") is None:
        for child in node:
            yield from _lines(child)
